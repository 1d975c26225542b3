// Scav for C++17: owners that undo what they did when they go out of scope, and typed allocation,
// stores and handles. Failure is an exception. Heaps, attachments and types convert to their C
// counterparts, so the rest of the C interface takes them as they are.
#ifndef SCAV_SCAV_HPP
#define SCAV_SCAV_HPP

#if __cplusplus < 201703L
#error "scav/scav.hpp needs C++17: compile with -std=c++17 or later"
#endif

#include <scav/scav.h>

#include <array>
#include <memory>
#include <new>
#include <stdexcept>
#include <type_traits>

namespace scav {

// A call refused its arguments. Running out of memory is std::bad_alloc instead.
class error : public std::runtime_error {
public:
  explicit error(const scav_error &cause)
      : std::runtime_error(cause.message), status_(cause.status) {}
  scav_status status() const noexcept { return status_; }

private:
  scav_status status_;
};

namespace detail {

template <typename T> T *allocated(T *pointer) {
  if (SCAV_UNLIKELY(pointer == nullptr)) throw std::bad_alloc();
  return pointer;
}

template <typename Slot> scav_value to_value(Slot slot) noexcept {
  static_assert(scav_slot_check<Slot>::zero == 0);
  return (scav_value)slot; // No one named cast takes both pointers and integers.
}

// Keeps a parameter out of template argument deduction, so that it accepts nullptr.
template <typename T> using exactly = typename std::enable_if<true, T>::type;

// For what must end in the reverse order of its beginning, on the thread that began it.
class on_stack {
public:
  on_stack(const on_stack &) = delete;
  on_stack &operator=(const on_stack &) = delete;
  static void *operator new(size_t) = delete;

protected:
  explicit on_stack(scav_thread *thread) noexcept : thread_(thread) {}
  ~on_stack() = default;
  scav_thread *thread_;
};

template <void (*Enter)(scav_thread *), void (*Leave)(scav_thread *)>
class region : public on_stack {
public:
  explicit region(scav_thread *thread) : on_stack(thread) { Enter(thread); }
  ~region() { Leave(thread_); }
};

template <uintptr_t Tag> class scope : public on_stack {
public:
  template <typename... Slots>
  explicit scope(scav_thread *thread, Slots &...variables)
      : on_stack(thread), scope_(scav_scope_enter(thread)) {
    static_assert((!std::is_const_v<Slots> && ...), "a collection writes to a rooted variable");
    [[maybe_unused]] uintptr_t *entry = scav_scope_push(thread, sizeof...(Slots));
    ((*entry++ = reinterpret_cast<uintptr_t>(&variables) + Tag + scav_slot_check<Slots>::zero),
     ...);
  }
  ~scope() { scav_scope_leave(thread_, scope_); }

private:
  scav_scope scope_;
};

struct destroy_heap {
  void operator()(scav_heap *heap) const noexcept { scav_heap_destroy(heap); }
};

struct free_handle {
  scav_heap *heap;
  void operator()(scav_handle *handle) const noexcept {
    // Detaching is a safepoint, so a thread that may hold references does not attach again.
    if (scav_thread *thread = scav_current_thread(heap)) return scav_handle_free(thread, handle);
    if (scav_thread *visitor = scav_attach(heap)) {
      scav_handle_free(visitor, handle);
      scav_detach(visitor);
    }
  }
};

template <typename Slot, scav_handle *(*New)(scav_thread *, scav_value)> class handle {
public:
  handle() noexcept = default;
  handle(scav_thread *thread, Slot value)
      : handle_(allocated(New(thread, to_value(value))), free_handle{thread->heap}) {}

  // Zero if the handle was default-constructed or moved from.
  Slot get() const noexcept { return handle_ ? (Slot)scav_handle_get(handle_.get()) : Slot{}; }
  Slot operator->() const noexcept { return get(); }

  void set(scav_thread *thread, Slot value) {
    if (handle_) return scav_handle_set(thread, handle_.get(), to_value(value));
    *this = handle(thread, value);
  }

private:
  std::unique_ptr<scav_handle, free_handle> handle_;
};

} // namespace detail

// Owns a heap, and must outlive its attachments and handles. Throws scav::error.
class heap {
public:
  explicit heap(const scav_options &options = {}) {
    scav_error cause;
    heap_.reset(scav_heap_create(&options, &cause));
    if (!heap_) throw error(cause);
  }
  operator scav_heap *() const noexcept { return heap_.get(); }

private:
  std::unique_ptr<scav_heap, detail::destroy_heap> heap_;
};

// Makes the calling thread a mutator. Both ends are safepoints.
class attachment : public detail::on_stack {
public:
  explicit attachment(scav_heap *to) : on_stack(detail::allocated(scav_attach(to))) {}
  ~attachment() { scav_detach(thread_); }
  operator scav_thread *() const noexcept { return thread_; }
};

// Root any number of variables, like SCAV_ROOTS and SCAV_POINTER_ROOTS. The end of one also ends
// the C scopes that an exception has abandoned.
using scope = detail::scope<SCAV_SCOPE_VALUE>;
using pointer_scope = detail::scope<SCAV_SCOPE_POINTER>;

// Both ends of a region are safepoints, so do not return an unrooted reference from inside one.
using blocking_region = detail::region<scav_blocking_enter, scav_blocking_leave>;
using no_collect_region = detail::region<scav_no_collect_enter, scav_no_collect_leave>;

// Frees the handles that scav_local_new makes during its life.
class local_frame : public detail::on_stack {
public:
  explicit local_frame(scav_thread *thread)
      : on_stack(thread), frame_(scav_local_frame_enter(thread)) {}
  ~local_frame() { scav_local_frame_leave(thread_, frame_); }

private:
  scav_local_frame frame_;
};

// Keeps an object alive and in place.
class pin : public detail::on_stack {
public:
  pin(scav_thread *thread, void *object) : on_stack(thread), object_(object) {
    if (!scav_pin(thread, object)) throw std::bad_alloc();
  }
  ~pin() { scav_unpin(thread_, object_); }

private:
  void *object_;
};

// Global and weak handles to a slot's worth: handle<pair *>, handle<scav_value>. They can be moved,
// and destroyed by any thread, attached or not, outside blocking regions.
template <typename Slot> using handle = detail::handle<Slot, scav_handle_new>;
template <typename Slot> using weak_handle = detail::handle<Slot, scav_handle_new_weak>;

// A registered struct, given its reference fields: scav::type<pair> pairs(heap, "pair",
// &pair::next).
template <typename T> class type {
  static_assert(std::is_trivial_v<T>, "objects are zeroed, moved and freed as plain bytes");

public:
  // Throws scav::error.
  template <typename... Slots, typename... Owners>
  type(scav_heap *in, const char *name, Slots Owners::*...references) {
    const std::array<size_t, sizeof...(Slots)> offsets{offset_of<Slots>(references)...};
    scav_type_spec spec{};
    spec.name = name;
    spec.size = sizeof(T);
    spec.alignment = alignof(T);
    spec.reference_offsets = offsets.data();
    spec.reference_count = offsets.size();
    scav_error cause;
    type_ = scav_type_register(in, &spec, &cause);
    if (!scav_type_is_valid(type_)) throw error(cause);
  }

  // A zeroed object. A safepoint.
  T *make(scav_thread *thread) const {
    return static_cast<T *>(detail::allocated(scav_alloc(thread, type_)));
  }
  operator scav_type() const noexcept { return type_; }

private:
  template <typename Slot> static size_t offset_of(Slot T::*field) {
    static T sample;
    return reinterpret_cast<uintptr_t>(&(sample.*field)) - reinterpret_cast<uintptr_t>(&sample) +
           scav_slot_check<Slot>::zero;
  }

  scav_type type_;
};

// object->*field = value, with its barrier. `object` is read last, so computing `value` may
// allocate as long as `object` is a rooted variable.
template <typename T, typename Slot, typename Owner>
void store(scav_thread *thread, T *const &object, Slot Owner::*field, detail::exactly<Slot> value) {
  scav_store(thread, &(object->*field), detail::to_value(value));
}

// store(thread, handle.get(), &pair::next, pairs.make(thread)) could read the handle too early.
template <typename T, typename Slot, typename Owner>
void store(scav_thread *, T *const &&, Slot Owner::*, detail::exactly<Slot>) = delete;

} // namespace scav

#endif

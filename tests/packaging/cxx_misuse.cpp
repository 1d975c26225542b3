// With MISUSE defined, each marked line must fail to compile, with its message.
#include <scav/scav.hpp>

struct pair {
  pair *next;
  int count;
};

void use(scav_thread *thread, const scav::type<pair> &pairs, const scav::handle<pair *> &held) {
  pair *object = held.get();
  scav::scope roots(thread, object);
  scav::store(thread, object, &pair::next, pairs.make(thread));
#ifdef MISUSE
  pair *const fixed = object;
  scav::scope constant(thread, fixed);                       // Error: writes to a rooted variable
  scav::scope narrow(thread, object->count);                 // Error: a slot is a pointer
  new scav::scope(thread, object);                           // Error: deleted.*operator new
  scav::type<std::runtime_error> owner(thread->heap, "own"); // Error: as plain bytes
  scav::store(thread, held.get(), &pair::next, pairs.make(thread)); // Error: deleted.*store
#endif
}

package java.util;

public interface Set<E> extends Collection<E> {
  static <E> Set<E> copyOf(Collection<? extends E> elements) {
    return Collections.unmodifiableSet(new LinkedHashSet<>(elements));
  }

  static <E> Set<E> of(E... elements) {
    return copyOf(List.of(elements));
  }

  static <E> Set<E> of() {
    return of((E[]) new Object[0]);
  }

  static <E> Set<E> of(E a) {
    return of((E[]) new Object[] {a});
  }

  static <E> Set<E> of(E a, E b) {
    return of((E[]) new Object[] {a, b});
  }

  static <E> Set<E> of(E a, E b, E c) {
    return of((E[]) new Object[] {a, b, c});
  }

  static <E> Set<E> of(E a, E b, E c, E d) {
    return of((E[]) new Object[] {a, b, c, d});
  }

  static <E> Set<E> of(E a, E b, E c, E d, E e) {
    return of((E[]) new Object[] {a, b, c, d, e});
  }

  static <E> Set<E> of(E a, E b, E c, E d, E e, E f) {
    return of((E[]) new Object[] {a, b, c, d, e, f});
  }
}

package java.util;

import java.util.function.UnaryOperator;

public interface List<E> extends Collection<E> {
  E get(int index);

  E set(int index, E element);

  void add(int index, E element);

  boolean addAll(int index, Collection<? extends E> others);

  E remove(int index);

  int indexOf(Object element);

  int lastIndexOf(Object element);

  ListIterator<E> listIterator();

  ListIterator<E> listIterator(int index);

  List<E> subList(int from, int to);

  default void replaceAll(UnaryOperator<E> function) {
    for (ListIterator<E> each = listIterator(); each.hasNext(); )
      each.set(function.apply(each.next()));
  }

  default void sort(Comparator<? super E> order) {
    E[] sorted = (E[]) toArray();
    Arrays.sort(sorted, order);
    ListIterator<E> each = listIterator();
    for (E element : sorted) {
      each.next();
      each.set(element);
    }
  }

  static <E> List<E> copyOf(Collection<? extends E> elements) {
    List<E> copy = new ArrayList<>(elements);
    for (E element : copy) Objects.requireNonNull(element);
    return Collections.unmodifiableList(copy);
  }

  static <E> List<E> of(E... elements) {
    return copyOf(Arrays.asList(elements));
  }

  static <E> List<E> of() {
    return of((E[]) new Object[0]);
  }

  static <E> List<E> of(E a) {
    return of((E[]) new Object[] {a});
  }

  static <E> List<E> of(E a, E b) {
    return of((E[]) new Object[] {a, b});
  }

  static <E> List<E> of(E a, E b, E c) {
    return of((E[]) new Object[] {a, b, c});
  }

  static <E> List<E> of(E a, E b, E c, E d) {
    return of((E[]) new Object[] {a, b, c, d});
  }

  static <E> List<E> of(E a, E b, E c, E d, E e) {
    return of((E[]) new Object[] {a, b, c, d, e});
  }

  static <E> List<E> of(E a, E b, E c, E d, E e, E f) {
    return of((E[]) new Object[] {a, b, c, d, e, f});
  }

  static <E> List<E> of(E a, E b, E c, E d, E e, E f, E g) {
    return of((E[]) new Object[] {a, b, c, d, e, f, g});
  }

  static <E> List<E> of(E a, E b, E c, E d, E e, E f, E g, E h) {
    return of((E[]) new Object[] {a, b, c, d, e, f, g, h});
  }

  static <E> List<E> of(E a, E b, E c, E d, E e, E f, E g, E h, E i) {
    return of((E[]) new Object[] {a, b, c, d, e, f, g, h, i});
  }

  static <E> List<E> of(E a, E b, E c, E d, E e, E f, E g, E h, E i, E j) {
    return of((E[]) new Object[] {a, b, c, d, e, f, g, h, i, j});
  }
}

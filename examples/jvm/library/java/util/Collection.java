package java.util;

import java.util.function.IntFunction;
import java.util.function.Predicate;

public interface Collection<E> extends Iterable<E> {
  int size();

  boolean isEmpty();

  boolean contains(Object element);

  boolean add(E element);

  boolean remove(Object element);

  boolean containsAll(Collection<?> others);

  boolean addAll(Collection<? extends E> others);

  boolean removeAll(Collection<?> others);

  boolean retainAll(Collection<?> others);

  void clear();

  Object[] toArray();

  <T> T[] toArray(T[] array);

  default <T> T[] toArray(IntFunction<T[]> generator) {
    return toArray(generator.apply(0));
  }

  default boolean removeIf(Predicate<? super E> test) {
    boolean changed = false;
    for (Iterator<E> each = iterator(); each.hasNext(); ) {
      if (test.test(each.next())) {
        each.remove();
        changed = true;
      }
    }
    return changed;
  }
}

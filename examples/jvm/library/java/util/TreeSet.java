package java.util;

import java.io.Serializable;

public class TreeSet<E> extends MapSet<E> implements SortedSet<E>, Serializable {
  public TreeSet() {
    super(new TreeMap<>());
  }

  public TreeSet(Comparator<? super E> order) {
    super(new TreeMap<>(order));
  }

  public TreeSet(Collection<? extends E> others) {
    this();
    addAll(others);
  }

  private TreeMap<E, Boolean> tree() {
    return (TreeMap<E, Boolean>) map;
  }

  public E first() {
    return tree().firstKey();
  }

  public E last() {
    return tree().lastKey();
  }

  public E pollFirst() {
    return isEmpty() ? null : tree().pollFirstEntry().getKey();
  }

  public E pollLast() {
    return isEmpty() ? null : tree().pollLastEntry().getKey();
  }

  public E floor(E element) {
    return tree().floorKey(element);
  }

  public E ceiling(E element) {
    return tree().ceilingKey(element);
  }

  public E lower(E element) {
    return tree().lowerKey(element);
  }

  public E higher(E element) {
    return tree().higherKey(element);
  }
}

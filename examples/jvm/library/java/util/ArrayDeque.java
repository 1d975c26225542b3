package java.util;

import java.io.Serializable;

public class ArrayDeque<E> extends AbstractCollection<E> implements Deque<E>, Serializable {
  private Object[] ring; // Its length is a power of two.
  private int head, size;

  public ArrayDeque() {
    this(8);
  }

  public ArrayDeque(int capacity) {
    ring = new Object[Integer.highestOneBit(Math.max(capacity, 2) - 1) * 2];
  }

  public ArrayDeque(Collection<? extends E> others) {
    this();
    addAll(others);
  }

  private int at(int index) {
    return head + index & ring.length - 1;
  }

  private void makeRoom(E element) {
    Objects.requireNonNull(element);
    if (size < ring.length) return;
    Object[] larger = new Object[2 * size];
    System.arraycopy(ring, head, larger, 0, size - head);
    System.arraycopy(ring, 0, larger, size - head, head);
    ring = larger;
    head = 0;
  }

  private E take(int position) {
    Object element = ring[position];
    ring[position] = null;
    size--;
    return (E) element;
  }

  public int size() {
    return size;
  }

  public boolean add(E element) {
    return offerLast(element);
  }

  public void addFirst(E element) {
    makeRoom(element);
    ring[head = at(-1)] = element;
    size++;
  }

  public void addLast(E element) {
    makeRoom(element);
    ring[at(size++)] = element;
  }

  public E pollFirst() {
    if (size == 0) return null;
    head = at(1);
    return take(at(-1));
  }

  public E pollLast() {
    return size == 0 ? null : take(at(size - 1));
  }

  public E peekFirst() {
    return (E) ring[head];
  }

  public E peekLast() {
    return (E) ring[at(size - 1)];
  }

  public void clear() {
    while (size > 0) pollLast();
  }

  public Iterator<E> iterator() {
    return new AbstractList<E>() {
      public int size() {
        return size;
      }

      public E get(int index) {
        return (E) ring[at(index)];
      }

      public E remove(int index) {
        E old = get(index);
        for (int i = index; i < size - 1; i++) ring[at(i)] = ring[at(i + 1)];
        pollLast();
        return old;
      }
    }.iterator();
  }
}

package java.util;

import java.io.Serializable;

/** Another list under a lock. */
public class Vector<E> extends AbstractList<E> implements RandomAccess, Cloneable, Serializable {
  private final List<E> list;

  Vector(List<E> list, boolean shared) {
    this.list = list;
  }

  public Vector() {
    list = new ArrayList<>();
  }

  public Vector(int capacity) {
    list = new ArrayList<>(capacity);
  }

  public Vector(int capacity, int increment) {
    this(capacity);
  }

  public Vector(Collection<? extends E> others) {
    list = new ArrayList<>(others);
  }

  private int checked(int index) {
    if (index < 0 || index >= list.size()) throw new ArrayIndexOutOfBoundsException(index);
    return index;
  }

  public synchronized int size() {
    return list.size();
  }

  public synchronized E get(int index) {
    return list.get(checked(index));
  }

  public synchronized E set(int index, E element) {
    return list.set(checked(index), element);
  }

  public synchronized boolean add(E element) {
    modCount++;
    return list.add(element);
  }

  public synchronized void add(int index, E element) {
    modCount++;
    list.add(index, element);
  }

  public synchronized boolean addAll(Collection<? extends E> others) {
    modCount++;
    return list.addAll(others);
  }

  public synchronized E remove(int index) {
    modCount++;
    return list.remove(checked(index));
  }

  public synchronized boolean remove(Object element) {
    modCount++;
    return list.remove(element);
  }

  public synchronized void clear() {
    modCount++;
    list.clear();
  }

  public synchronized int indexOf(Object element) {
    return list.indexOf(element);
  }

  public boolean contains(Object element) {
    return indexOf(element) >= 0;
  }

  public synchronized Object[] toArray() {
    return list.toArray();
  }

  public synchronized void ensureCapacity(int capacity) {
    ((ArrayList<E>) list).ensureCapacity(capacity);
  }

  public synchronized void trimToSize() {
    ((ArrayList<E>) list).trimToSize();
  }

  public synchronized void setSize(int size) {
    while (size() < size) add(null);
    removeRange(size, size());
  }

  public synchronized E firstElement() {
    if (isEmpty()) throw new NoSuchElementException();
    return get(0);
  }

  public synchronized E lastElement() {
    firstElement();
    return get(size() - 1);
  }

  public E elementAt(int index) {
    return get(index);
  }

  public void addElement(E element) {
    add(element);
  }

  public void setElementAt(E element, int index) {
    set(index, element);
  }

  public void insertElementAt(E element, int index) {
    add(index, element);
  }

  public void removeElementAt(int index) {
    remove(index);
  }

  public boolean removeElement(Object element) {
    return remove(element);
  }

  public void removeAllElements() {
    clear();
  }

  public synchronized void copyInto(Object[] array) {
    System.arraycopy(toArray(), 0, array, 0, size());
  }

  public Object clone() {
    return new Vector<>(this);
  }

  public Enumeration<E> elements() {
    return new Enumeration<E>() {
      private int next;

      public boolean hasMoreElements() {
        return next < size();
      }

      public E nextElement() {
        if (next >= size()) throw new NoSuchElementException();
        return get(next++);
      }
    };
  }

  public synchronized int indexOf(Object element, int from) {
    int index = from < size() ? list.subList(from, size()).indexOf(element) : -1;
    return index < 0 ? -1 : from + index;
  }
}

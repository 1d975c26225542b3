package java.util;

import java.io.Serializable;
import java.util.function.Predicate;

public class ArrayList<E> extends AbstractList<E> implements RandomAccess, Cloneable, Serializable {
  private static final Object[] EMPTY = {};
  private Object[] elements;
  private int size;

  public ArrayList() {
    elements = EMPTY;
  }

  public ArrayList(int capacity) {
    if (capacity < 0) throw new IllegalArgumentException("Illegal Capacity: " + capacity);
    elements = new Object[capacity];
  }

  public ArrayList(Collection<? extends E> others) {
    Object[] given = others.toArray();
    size = given.length;
    elements = Arrays.copyOf(given, size, Object[].class);
  }

  private void resize(int capacity) {
    Object[] larger = new Object[capacity];
    System.arraycopy(elements, 0, larger, 0, size);
    elements = larger;
  }

  public void ensureCapacity(int capacity) {
    if (capacity > elements.length) resize(Math.max(capacity, Math.max(10, size + size / 2)));
  }

  public void trimToSize() {
    resize(size);
  }

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  public E get(int index) {
    if (index < 0 || index >= size) Objects.checkIndex(index, size);
    return (E) elements[index];
  }

  public E set(int index, E element) {
    Object old = elements[Objects.checkIndex(index, size)];
    elements[index] = element;
    return (E) old;
  }

  public boolean add(E element) {
    if (size == elements.length) ensureCapacity(size + 1);
    elements[size++] = element;
    modCount++;
    return true;
  }

  public void add(int index, E element) {
    checkPosition(index);
    ensureCapacity(size + 1);
    System.arraycopy(elements, index, elements, index + 1, size++ - index);
    elements[index] = element;
    modCount++;
  }

  public E remove(int index) {
    Object old = elements[Objects.checkIndex(index, size)];
    removeRange(index, index + 1);
    return (E) old;
  }

  public boolean remove(Object wanted) {
    int index = indexOf(wanted);
    if (index >= 0) removeRange(index, index + 1);
    return index >= 0;
  }

  protected void removeRange(int from, int to) {
    System.arraycopy(elements, to, elements, from, size - to);
    for (int count = to - from; count > 0; count--) elements[--size] = null;
    modCount++;
  }

  public boolean removeIf(Predicate<? super E> test) {
    int kept = 0, before = size;
    boolean[] doomed = new boolean[before];
    for (int i = 0; i < before; i++) doomed[i] = test.test((E) elements[i]);
    for (int i = 0; i < before; i++) if (!doomed[i]) elements[kept++] = elements[i];
    if (kept < before) removeRange(kept, before);
    return kept < before;
  }

  public int indexOf(Object wanted) {
    for (int i = 0; i < size; i++) if (Objects.equals(wanted, elements[i])) return i;
    return -1;
  }

  public boolean contains(Object wanted) {
    return indexOf(wanted) >= 0;
  }

  public void sort(Comparator<? super E> order) {
    Arrays.sort((E[]) elements, 0, size, order);
  }

  public Object[] toArray() {
    return Arrays.copyOf(elements, size);
  }

  public Object clone() {
    try {
      ArrayList<E> copy = (ArrayList<E>) super.clone();
      copy.trimToSize();
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new InternalError(e);
    }
  }
}

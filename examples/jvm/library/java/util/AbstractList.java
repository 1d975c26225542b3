package java.util;

public abstract class AbstractList<E> extends AbstractCollection<E> implements List<E> {
  protected int modCount;

  public E set(int index, E element) {
    throw new UnsupportedOperationException();
  }

  public void add(int index, E element) {
    throw new UnsupportedOperationException();
  }

  public E remove(int index) {
    throw new UnsupportedOperationException();
  }

  public boolean add(E element) {
    add(size(), element);
    return true;
  }

  public boolean addAll(int index, Collection<? extends E> others) {
    Object[] added = others.toArray();
    for (Object other : added) add(index++, (E) other);
    return added.length > 0;
  }

  public void clear() {
    removeRange(0, size());
  }

  protected void removeRange(int from, int to) {
    while (to > from) remove(--to);
  }

  public int indexOf(Object wanted) {
    int index = 0;
    for (E element : this) {
      if (Objects.equals(wanted, element)) return index;
      index++;
    }
    return -1;
  }

  public int lastIndexOf(Object wanted) {
    for (ListIterator<E> each = listIterator(size()); each.hasPrevious(); )
      if (Objects.equals(wanted, each.previous())) return each.nextIndex();
    return -1;
  }

  public Iterator<E> iterator() {
    return listIterator(0);
  }

  public ListIterator<E> listIterator() {
    return listIterator(0);
  }

  public ListIterator<E> listIterator(int index) {
    return new Cursor(checkPosition(index));
  }

  public List<E> subList(int from, int to) {
    return new Part<>(this, Objects.checkFromToIndex(from, to, size()), to - from);
  }

  public boolean equals(Object other) {
    return other instanceof List<?> list && Arrays.equals(toArray(), list.toArray());
  }

  public int hashCode() {
    return Arrays.hashCode(toArray());
  }

  final int checkPosition(int index) {
    if (index < 0 || index > size())
      throw new IndexOutOfBoundsException("Index: " + index + ", Size: " + size());
    return index;
  }

  private final class Cursor implements ListIterator<E> {
    private int next, last = -1, expectedChanges = modCount;

    Cursor(int next) {
      this.next = next;
    }

    private E visit(int index) {
      if (modCount != expectedChanges) throw new ConcurrentModificationException();
      if (index < 0 || index >= size()) throw new NoSuchElementException();
      return get(last = index);
    }

    private int last() {
      if (last < 0) throw new IllegalStateException();
      return last;
    }

    private void changed() {
      last = -1;
      expectedChanges = modCount;
    }

    public boolean hasNext() {
      return next != size();
    }

    public boolean hasPrevious() {
      return next > 0;
    }

    public int nextIndex() {
      return next;
    }

    public int previousIndex() {
      return next - 1;
    }

    public E next() {
      E element = visit(next);
      next++;
      return element;
    }

    public E previous() {
      E element = visit(next - 1);
      next--;
      return element;
    }

    public void set(E element) {
      AbstractList.this.set(last(), element);
    }

    public void add(E element) {
      AbstractList.this.add(next++, element);
      changed();
    }

    public void remove() {
      AbstractList.this.remove(last());
      next = last;
      changed();
    }
  }

  private static final class Part<E> extends AbstractList<E> {
    private final AbstractList<E> whole;
    private final int start;
    private int size;

    Part(AbstractList<E> whole, int start, int size) {
      this.whole = whole;
      this.start = start;
      this.size = size;
    }

    public int size() {
      return size;
    }

    public E get(int index) {
      return whole.get(start + Objects.checkIndex(index, size));
    }

    public E set(int index, E element) {
      return whole.set(start + Objects.checkIndex(index, size), element);
    }

    public void add(int index, E element) {
      whole.add(start + checkPosition(index), element);
      size++;
    }

    public E remove(int index) {
      E old = get(index);
      removeRange(index, index + 1);
      return old;
    }

    protected void removeRange(int from, int to) {
      whole.removeRange(start + from, start + to);
      size -= to - from;
    }
  }
}

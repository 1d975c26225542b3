package java.util;

public abstract class AbstractCollection<E> implements Collection<E> {
  public boolean isEmpty() {
    return size() == 0;
  }

  public boolean add(E element) {
    throw new UnsupportedOperationException();
  }

  public boolean contains(Object wanted) {
    for (E element : this) if (Objects.equals(wanted, element)) return true;
    return false;
  }

  public boolean remove(Object wanted) {
    for (Iterator<E> each = iterator(); each.hasNext(); ) {
      if (Objects.equals(wanted, each.next())) {
        each.remove();
        return true;
      }
    }
    return false;
  }

  public boolean containsAll(Collection<?> others) {
    for (Object other : others) if (!contains(other)) return false;
    return true;
  }

  public boolean addAll(Collection<? extends E> others) {
    boolean changed = false;
    for (Object other : others.toArray()) changed |= add((E) other);
    return changed;
  }

  public boolean removeAll(Collection<?> others) {
    return removeIf(others::contains);
  }

  public boolean retainAll(Collection<?> others) {
    return removeIf(element -> !others.contains(element));
  }

  public void clear() {
    removeIf(element -> true);
  }

  public Object[] toArray() {
    // The size of a weak or concurrent collection may change meanwhile.
    List<E> copy = new ArrayList<>(size());
    for (E element : this) copy.add(element);
    return copy.toArray();
  }

  public <T> T[] toArray(T[] array) {
    Object[] elements = toArray();
    if (array.length < elements.length)
      return (T[]) Arrays.copyOf(elements, elements.length, array.getClass());
    System.arraycopy(elements, 0, array, 0, elements.length);
    if (array.length > elements.length) array[elements.length] = null;
    return array;
  }

  public String toString() {
    StringJoiner text = new StringJoiner(", ", "[", "]");
    for (E element : this)
      text.add(element == this ? "(this Collection)" : String.valueOf(element));
    return text.toString();
  }
}

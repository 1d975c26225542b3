package java.util;

public abstract class AbstractSet<E> extends AbstractCollection<E> implements Set<E> {
  public boolean equals(Object other) {
    return other instanceof Set<?> set && set.size() == size() && containsAll(set);
  }

  public int hashCode() {
    int hash = 0;
    for (E element : this) hash += Objects.hashCode(element);
    return hash;
  }
}

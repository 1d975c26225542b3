package java.util;

import java.io.Serializable;

public class HashSet<E> extends MapSet<E> implements Cloneable, Serializable {
  HashSet(Map<E, Boolean> map) {
    super(map);
  }

  public HashSet() {
    this(16);
  }

  public HashSet(int capacity) {
    this(capacity, 0.75f);
  }

  public HashSet(int capacity, float loadFactor) {
    super(new HashMap<>(capacity, loadFactor));
  }

  public HashSet(Collection<? extends E> others) {
    this(Math.max((int) (others.size() / 0.75f) + 1, 16));
    addAll(others);
  }

  public Object clone() {
    return new HashSet<>(this);
  }
}

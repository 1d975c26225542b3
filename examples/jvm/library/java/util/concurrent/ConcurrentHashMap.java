package java.util.concurrent;

import java.util.HashMap;
import java.util.LockedMap;

public class ConcurrentHashMap<K, V> extends LockedMap<K, V> implements ConcurrentMap<K, V> {
  public ConcurrentHashMap() {
    this(16);
  }

  public ConcurrentHashMap(int capacity) {
    super(new HashMap<>(capacity));
  }
}

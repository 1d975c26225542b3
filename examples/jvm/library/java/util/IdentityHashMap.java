package java.util;

public class IdentityHashMap<K, V> extends HashMap<K, V> {
  public IdentityHashMap() {}

  public IdentityHashMap(int capacity) {
    super(capacity);
  }

  int hash(Object key) {
    return System.identityHashCode(key);
  }

  boolean matches(Object key, Object other) {
    return false;
  }
}

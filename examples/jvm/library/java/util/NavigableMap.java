package java.util;

public interface NavigableMap<K, V> extends SortedMap<K, V> {
  Entry<K, V> firstEntry();

  Entry<K, V> lastEntry();

  Entry<K, V> pollFirstEntry();

  Entry<K, V> pollLastEntry();

  Entry<K, V> floorEntry(K key);

  default K floorKey(K key) {
    Entry<K, V> entry = floorEntry(key);
    return entry == null ? null : entry.getKey();
  }

  Entry<K, V> ceilingEntry(K key);

  default K ceilingKey(K key) {
    Entry<K, V> entry = ceilingEntry(key);
    return entry == null ? null : entry.getKey();
  }

  Entry<K, V> lowerEntry(K key);

  default K lowerKey(K key) {
    Entry<K, V> entry = lowerEntry(key);
    return entry == null ? null : entry.getKey();
  }

  Entry<K, V> higherEntry(K key);

  default K higherKey(K key) {
    Entry<K, V> entry = higherEntry(key);
    return entry == null ? null : entry.getKey();
  }
}

package java.util;

import java.util.function.BiFunction;
import java.util.function.Function;

/** Another map under a lock. Its iterators see the entries that it had when they were made. */
public class LockedMap<K, V> extends AbstractMap<K, V> {
  private final Map<K, V> map;

  protected LockedMap(Map<K, V> map) {
    this.map = map;
  }

  public synchronized int size() {
    return map.size();
  }

  public synchronized boolean containsKey(Object key) {
    return map.containsKey(key);
  }

  public synchronized V get(Object key) {
    return map.get(key);
  }

  public synchronized V put(K key, V value) {
    return map.put(key, value);
  }

  public synchronized V remove(Object key) {
    return map.remove(key);
  }

  public synchronized void clear() {
    map.clear();
  }

  public synchronized V getOrDefault(Object key, V otherwise) {
    return map.getOrDefault(key, otherwise);
  }

  public synchronized V putIfAbsent(K key, V value) {
    return map.putIfAbsent(key, value);
  }

  public synchronized V replace(K key, V value) {
    return map.replace(key, value);
  }

  public synchronized boolean replace(K key, V expected, V value) {
    return map.replace(key, expected, value);
  }

  public synchronized boolean remove(Object key, Object expected) {
    return map.remove(key, expected);
  }

  public synchronized V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
    return map.computeIfAbsent(key, function);
  }

  public synchronized V computeIfPresent(
      K key, BiFunction<? super K, ? super V, ? extends V> function) {
    return map.computeIfPresent(key, function);
  }

  public synchronized V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
    return map.compute(key, function);
  }

  public synchronized V merge(
      K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
    return map.merge(key, value, function);
  }

  private synchronized List<Entry<K, V>> snapshot() {
    return new ArrayList<>(map.entrySet());
  }

  public Set<Entry<K, V>> entrySet() {
    return new Entries() {
      public Iterator<Entry<K, V>> iterator() {
        return walk(snapshot());
      }
    };
  }
}

package java.util;

import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;

public interface Map<K, V> {
  interface Entry<K, V> {
    K getKey();

    V getValue();

    V setValue(V value);

    static <K extends Comparable<? super K>, V> Comparator<Entry<K, V>> comparingByKey() {
      return Comparator.comparing(Entry::getKey);
    }

    static <K, V extends Comparable<? super V>> Comparator<Entry<K, V>> comparingByValue() {
      return Comparator.comparing(Entry::getValue);
    }

    static <K, V> Comparator<Entry<K, V>> comparingByValue(Comparator<? super V> order) {
      return Comparator.comparing(Entry::getValue, order);
    }
  }

  int size();

  boolean isEmpty();

  boolean containsKey(Object key);

  boolean containsValue(Object value);

  V get(Object key);

  V put(K key, V value);

  V remove(Object key);

  void putAll(Map<? extends K, ? extends V> others);

  void clear();

  Set<K> keySet();

  Collection<V> values();

  Set<Entry<K, V>> entrySet();

  default V getOrDefault(Object key, V otherwise) {
    V value = get(key);
    return value != null || containsKey(key) ? value : otherwise;
  }

  default void forEach(BiConsumer<? super K, ? super V> action) {
    for (Entry<K, V> entry : entrySet()) action.accept(entry.getKey(), entry.getValue());
  }

  default void replaceAll(BiFunction<? super K, ? super V, ? extends V> function) {
    for (Entry<K, V> entry : entrySet())
      entry.setValue(function.apply(entry.getKey(), entry.getValue()));
  }

  default V putIfAbsent(K key, V value) {
    V old = get(key);
    return old != null ? old : put(key, value);
  }

  default V replace(K key, V value) {
    return containsKey(key) ? put(key, value) : null;
  }

  default boolean replace(K key, V expected, V value) {
    boolean found = containsKey(key) && Objects.equals(get(key), expected);
    if (found) put(key, value);
    return found;
  }

  default boolean remove(Object key, Object expected) {
    boolean found = containsKey(key) && Objects.equals(get(key), expected);
    if (found) remove(key);
    return found;
  }

  default V computeIfAbsent(K key, Function<? super K, ? extends V> function) {
    V value = get(key);
    if (value == null && (value = function.apply(key)) != null) put(key, value);
    return value;
  }

  default V computeIfPresent(K key, BiFunction<? super K, ? super V, ? extends V> function) {
    return get(key) == null ? null : compute(key, function);
  }

  default V compute(K key, BiFunction<? super K, ? super V, ? extends V> function) {
    return update(key, function.apply(key, get(key)));
  }

  default V merge(K key, V value, BiFunction<? super V, ? super V, ? extends V> function) {
    V old = get(key);
    return update(key, old == null ? value : function.apply(old, value));
  }

  private V update(K key, V value) {
    if (value == null) remove(key);
    else put(key, value);
    return value;
  }

  static <K, V> Entry<K, V> entry(K key, V value) {
    return new AbstractMap.SimpleImmutableEntry<>(key, value);
  }

  static <K, V> Map<K, V> copyOf(Map<? extends K, ? extends V> others) {
    return Collections.unmodifiableMap(new LinkedHashMap<>(others));
  }

  static <K, V> Map<K, V> ofEntries(Entry<? extends K, ? extends V>... entries) {
    Map<K, V> map = new LinkedHashMap<>();
    for (Entry<? extends K, ? extends V> entry : entries) map.put(entry.getKey(), entry.getValue());
    return Collections.unmodifiableMap(map);
  }

  static <K, V> Map<K, V> of() {
    return ofEntries();
  }

  static <K, V> Map<K, V> of(K k1, V v1) {
    return ofEntries(entry(k1, v1));
  }

  static <K, V> Map<K, V> of(K k1, V v1, K k2, V v2) {
    return ofEntries(entry(k1, v1), entry(k2, v2));
  }

  static <K, V> Map<K, V> of(K k1, V v1, K k2, V v2, K k3, V v3) {
    return ofEntries(entry(k1, v1), entry(k2, v2), entry(k3, v3));
  }

  static <K, V> Map<K, V> of(K k1, V v1, K k2, V v2, K k3, V v3, K k4, V v4) {
    return ofEntries(entry(k1, v1), entry(k2, v2), entry(k3, v3), entry(k4, v4));
  }

  static <K, V> Map<K, V> of(K k1, V v1, K k2, V v2, K k3, V v3, K k4, V v4, K k5, V v5) {
    return ofEntries(entry(k1, v1), entry(k2, v2), entry(k3, v3), entry(k4, v4), entry(k5, v5));
  }
}

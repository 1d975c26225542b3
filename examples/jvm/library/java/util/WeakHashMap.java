package java.util;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/** A map from weak references that compare as their referents do. */
public class WeakHashMap<K, V> extends AbstractMap<K, V> {
  private static final Object NULL = new Object();

  private static final class WeakKey extends WeakReference<Object> {
    private final int hash;

    WeakKey(Object key, ReferenceQueue<Object> queue) {
      super(key, queue);
      hash = key.hashCode();
    }

    public int hashCode() {
      return hash;
    }
  }

  private final ReferenceQueue<Object> dead = new ReferenceQueue<>();

  /** Is searched by a plain key, or by the WeakKey itself. */
  private final HashMap<Object, V> map =
      new HashMap<>() {
        boolean matches(Object key, Object weakKey) {
          return Objects.equals(key, ((WeakKey) weakKey).get());
        }
      };

  public WeakHashMap() {}

  public WeakHashMap(int capacity) {}

  public WeakHashMap(int capacity, float loadFactor) {}

  public WeakHashMap(Map<? extends K, ? extends V> others) {
    putAll(others);
  }

  private static Object masked(Object key) {
    return key == null ? NULL : key;
  }

  private Map<Object, V> live() {
    for (Object key; (key = dead.poll()) != null; ) map.remove(key);
    return map;
  }

  public int size() {
    return live().size();
  }

  public boolean containsKey(Object key) {
    return live().containsKey(masked(key));
  }

  public V get(Object key) {
    return live().get(masked(key));
  }

  public V put(K key, V value) {
    return map.put(containsKey(key) ? masked(key) : new WeakKey(masked(key), dead), value);
  }

  public V remove(Object key) {
    return live().remove(masked(key));
  }

  public void clear() {
    live().clear();
  }

  private List<Entry<K, V>> snapshot() {
    List<Entry<K, V>> entries = new ArrayList<>();
    for (Entry<Object, V> weak : live().entrySet()) {
      Object key = ((WeakKey) weak.getKey()).get();
      if (key == null) continue;
      entries.add(
          new SimpleEntry<>(key == NULL ? null : (K) key, weak.getValue()) {
            public V setValue(V value) {
              weak.setValue(value);
              return super.setValue(value);
            }
          });
    }
    return entries;
  }

  public Set<Entry<K, V>> entrySet() {
    return new Entries() {
      public Iterator<Entry<K, V>> iterator() {
        return walk(snapshot());
      }
    };
  }
}

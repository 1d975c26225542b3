package java.util;

import java.io.Serializable;

/** Its sizes and chains give the order of iteration of the JDK's table. */
public class Hashtable<K, V> extends LockedMap<K, V> implements Cloneable, Serializable {
  public Hashtable() {
    this(11);
  }

  public Hashtable(int capacity) {
    this(capacity, 0.75f);
  }

  public Hashtable(int capacity, float loadFactor) {
    super(new Table<>(capacity, loadFactor));
  }

  public Hashtable(Map<? extends K, ? extends V> others) {
    this(Math.max(2 * others.size(), 11));
    putAll(others);
  }

  public boolean contains(Object value) {
    return containsValue(value);
  }

  public Enumeration<K> keys() {
    return Collections.enumeration(keySet());
  }

  public Enumeration<V> elements() {
    return Collections.enumeration(values());
  }

  public Object clone() {
    return new Hashtable<>(this);
  }

  private static final class Table<K, V> extends AbstractMap<K, V> {
    private final float loadFactor;
    private HashMap.Node<K, V>[] buckets;
    private int size;

    Table(int capacity, float loadFactor) {
      if (capacity < 0 || !(loadFactor > 0))
        throw new IllegalArgumentException(
            "Illegal capacity or load: " + capacity + ", " + loadFactor);
      buckets = new HashMap.Node[Math.max(capacity, 1)];
      this.loadFactor = loadFactor;
    }

    private int indexOf(int hash) {
      return (hash & Integer.MAX_VALUE) % buckets.length;
    }

    private HashMap.Node<K, V> find(Object key) {
      int hash = key.hashCode();
      HashMap.Node<K, V> node = buckets[indexOf(hash)];
      while (node != null && (node.hash != hash || !node.key.equals(key))) node = node.next;
      return node;
    }

    private void prepend(HashMap.Node<K, V> node) {
      int index = indexOf(node.hash);
      node.next = buckets[index];
      buckets[index] = node;
    }

    private void grow() {
      HashMap.Node<K, V>[] old = buckets;
      buckets = new HashMap.Node[2 * old.length + 1];
      for (int i = old.length - 1; i >= 0; i--) {
        for (HashMap.Node<K, V> node = old[i], next; node != null; node = next) {
          next = node.next;
          prepend(node);
        }
      }
    }

    public int size() {
      return size;
    }

    public boolean containsKey(Object key) {
      return find(key) != null;
    }

    public V get(Object key) {
      HashMap.Node<K, V> node = find(key);
      return node == null ? null : node.value;
    }

    public V put(K key, V value) {
      Objects.requireNonNull(value);
      HashMap.Node<K, V> node = find(key);
      if (node != null) return node.setValue(value);
      if (size >= (int) (buckets.length * loadFactor)) grow();
      prepend(new HashMap.Node<>(key.hashCode(), key, value));
      size++;
      return null;
    }

    public V remove(Object key) {
      HashMap.Node<K, V> node = find(key);
      if (node == null) return null;
      int index = indexOf(node.hash);
      buckets[index] = node.removeFrom(buckets[index]);
      size--;
      return node.value;
    }

    public void clear() {
      Arrays.fill(buckets, null);
      size = 0;
    }

    /** A copy, which is all that LockedMap needs. */
    public Set<Entry<K, V>> entrySet() {
      List<Entry<K, V>> entries = new ArrayList<>(size);
      for (int i = buckets.length - 1; i >= 0; i--)
        for (HashMap.Node<K, V> node = buckets[i]; node != null; node = node.next)
          entries.add(node);
      return new Entries() {
        public Iterator<Entry<K, V>> iterator() {
          return entries.iterator();
        }
      };
    }
  }
}

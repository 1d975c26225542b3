package java.util;

import java.io.Serializable;

/**
 * Chained buckets. Programs come to depend on the order of iteration, so hashing, growth and the
 * order within a chain give the order of the JDK's map while its chains are short.
 */
public class HashMap<K, V> extends AbstractMap<K, V> implements Cloneable, Serializable {
  static class Node<K, V> extends SimpleEntry<K, V> {
    final int hash;
    Node<K, V> next;

    Node(int hash, K key, V value) {
      super(key, value);
      this.hash = hash;
    }

    /** Returns the start of the chain without this node. */
    Node<K, V> removeFrom(Node<K, V> chain) {
      if (chain == this) return next;
      Node<K, V> before = chain;
      while (before.next != this) before = before.next;
      before.next = next;
      return chain;
    }
  }

  private static final Node<?, ?>[] NO_BUCKETS = new Node<?, ?>[1];
  private Node<K, V>[] buckets = (Node<K, V>[]) NO_BUCKETS;
  private final float loadFactor;
  private int firstCapacity, size, growAbove;

  public HashMap() {
    this(16);
  }

  public HashMap(int capacity) {
    this(capacity, 0.75f);
  }

  public HashMap(int capacity, float loadFactor) {
    if (capacity < 0) throw new IllegalArgumentException("Illegal initial capacity: " + capacity);
    if (!(loadFactor > 0)) throw new IllegalArgumentException("Illegal load factor: " + loadFactor);
    firstCapacity = capacity;
    this.loadFactor = loadFactor;
  }

  public HashMap(Map<? extends K, ? extends V> others) {
    this(others.isEmpty() ? 16 : (int) (others.size() / 0.75f + 1));
    putAll(others);
  }

  int hash(Object key) {
    int hash = key == null ? 0 : key.hashCode();
    return hash ^ hash >>> 16;
  }

  boolean matches(Object key, Object other) {
    return key != null && key.equals(other);
  }

  Node<K, V> newNode(int hash, K key, V value) {
    return new Node<>(hash, key, value);
  }

  void onUse(Node<K, V> node) {}

  void onRemoval(Node<K, V> node) {}

  final Node<K, V> find(Object key, int hash) {
    Node<K, V> node = buckets[hash & buckets.length - 1];
    while (node != null && (node.hash != hash || (node.key != key && !matches(key, node.key))))
      node = node.next;
    return node;
  }

  private static <K, V> void append(Node<K, V>[] buckets, Node<K, V> node) {
    int index = node.hash & buckets.length - 1;
    Node<K, V> last = buckets[index];
    if (last == null) {
      buckets[index] = node;
      return;
    }
    while (last.next != null) last = last.next;
    last.next = node;
  }

  private void resize(int capacity) {
    Node<K, V>[] larger = new Node[capacity];
    for (Node<K, V> node : buckets) {
      for (Node<K, V> next; node != null; node = next) {
        next = node.next;
        node.next = null;
        append(larger, node);
      }
    }
    buckets = larger;
    growAbove = (int) (capacity * loadFactor);
  }

  public int size() {
    return size;
  }

  public boolean containsKey(Object key) {
    return find(key, hash(key)) != null;
  }

  public V get(Object key) {
    Node<K, V> node = find(key, hash(key));
    return node == null ? null : node.value;
  }

  public V put(K key, V value) {
    int hash = hash(key);
    Node<K, V> node = find(key, hash);
    if (node != null) {
      onUse(node);
      return node.setValue(value);
    }
    if (buckets == NO_BUCKETS)
      resize(Math.max(1, 2 * Integer.highestOneBit(Math.min(firstCapacity, 1 << 30) - 1)));
    append(buckets, newNode(hash, key, value));
    changes++;
    if (++size > growAbove) resize(2 * buckets.length);
    return null;
  }

  public V remove(Object key) {
    Node<K, V> node = find(key, hash(key));
    if (node == null) return null;
    int index = node.hash & buckets.length - 1;
    buckets[index] = node.removeFrom(buckets[index]);
    size--;
    changes++;
    onRemoval(node);
    return node.value;
  }

  public void clear() {
    if (size > 0) Arrays.fill(buckets, null);
    size = 0;
    changes++;
  }

  public Object clone() {
    return new HashMap<>(this);
  }

  private Node<K, V> firstFrom(int index) {
    for (; index < buckets.length; index++) if (buckets[index] != null) return buckets[index];
    return null;
  }

  Node<K, V> firstNode() {
    return firstFrom(0);
  }

  Node<K, V> nodeAfter(Node<K, V> node) {
    return node.next != null ? node.next : firstFrom((node.hash & buckets.length - 1) + 1);
  }

  public Set<Entry<K, V>> entrySet() {
    return new Entries() {
      public Iterator<Entry<K, V>> iterator() {
        return new Walk<Node<K, V>>() {
          {
            next = firstNode();
          }

          Node<K, V> after(Node<K, V> node) {
            return nodeAfter(node);
          }
        };
      }
    };
  }
}

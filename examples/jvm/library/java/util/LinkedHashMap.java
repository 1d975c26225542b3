package java.util;

public class LinkedHashMap<K, V> extends HashMap<K, V> {
  private static final class Link<K, V> extends Node<K, V> {
    Link<K, V> older, newer;

    Link(int hash, K key, V value) {
      super(hash, key, value);
    }
  }

  private Link<K, V> oldest, newest;
  private final boolean byAccess;

  public LinkedHashMap() {
    this(16);
  }

  public LinkedHashMap(int capacity) {
    this(capacity, 0.75f);
  }

  public LinkedHashMap(int capacity, float loadFactor) {
    this(capacity, loadFactor, false);
  }

  public LinkedHashMap(int capacity, float loadFactor, boolean byAccess) {
    super(capacity, loadFactor);
    this.byAccess = byAccess;
  }

  public LinkedHashMap(Map<? extends K, ? extends V> others) {
    this();
    putAll(others);
  }

  protected boolean removeEldestEntry(Entry<K, V> eldest) {
    return false;
  }

  private Link<K, V> makeNewest(Link<K, V> link) {
    link.older = newest;
    if (newest == null) oldest = link;
    else newest.newer = link;
    return newest = link;
  }

  Node<K, V> newNode(int hash, K key, V value) {
    return makeNewest(new Link<>(hash, key, value));
  }

  void onUse(Node<K, V> node) {
    if (!byAccess || node == newest) return;
    onRemoval(node);
    makeNewest((Link<K, V>) node);
    changes++;
  }

  void onRemoval(Node<K, V> node) {
    Link<K, V> link = (Link<K, V>) node;
    if (link.older == null) oldest = link.newer;
    else link.older.newer = link.newer;
    if (link.newer == null) newest = link.older;
    else link.newer.older = link.older;
    link.older = link.newer = null;
  }

  Node<K, V> firstNode() {
    return oldest;
  }

  Node<K, V> nodeAfter(Node<K, V> node) {
    return ((Link<K, V>) node).newer;
  }

  public V get(Object key) {
    Node<K, V> node = find(key, hash(key));
    if (node == null) return null;
    onUse(node);
    return node.value;
  }

  public V put(K key, V value) {
    int before = size();
    V old = super.put(key, value);
    if (size() > before && removeEldestEntry(oldest)) remove(oldest.key);
    return old;
  }

  public void clear() {
    super.clear();
    oldest = newest = null;
  }

  public Object clone() {
    return new LinkedHashMap<>(this);
  }
}

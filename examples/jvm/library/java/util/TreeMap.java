package java.util;

import java.io.Serializable;

/** An AVL tree. It has no views of ranges. */
public class TreeMap<K, V> extends AbstractMap<K, V> implements NavigableMap<K, V>, Serializable {
  private static final class Node<K, V> extends SimpleEntry<K, V> {
    Node<K, V> left, right;
    int height = 1;

    Node(K key, V value) {
      super(key, value);
    }
  }

  private final Comparator<? super K> order;
  private Node<K, V> root;
  private int size;

  public TreeMap() {
    order = null;
  }

  public TreeMap(Comparator<? super K> order) {
    this.order = order;
  }

  public TreeMap(Map<? extends K, ? extends V> others) {
    this();
    putAll(others);
  }

  public TreeMap(SortedMap<K, ? extends V> others) {
    this(others.comparator());
    putAll(others);
  }

  private int compare(Object key, Node<K, V> node) {
    return Sorting.compare(order, (K) key, node.key);
  }

  private static int height(Node<?, ?> node) {
    return node == null ? 0 : node.height;
  }

  private Node<K, V> join(Node<K, V> left, Node<K, V> node, Node<K, V> right) {
    node.left = left;
    node.right = right;
    node.height = 1 + Math.max(height(left), height(right));
    return node;
  }

  /** As join, for subtrees whose heights differ by up to two. */
  private Node<K, V> balance(Node<K, V> left, Node<K, V> node, Node<K, V> right) {
    if (height(left) > height(right) + 1) {
      Node<K, V> inner = left.right;
      if (height(left.left) >= height(inner))
        return join(left.left, left, join(inner, node, right));
      return join(join(left.left, left, inner.left), inner, join(inner.right, node, right));
    }
    if (height(right) > height(left) + 1) {
      Node<K, V> inner = right.left;
      if (height(right.right) >= height(inner))
        return join(join(left, node, inner), right, right.right);
      return join(join(left, node, inner.left), inner, join(inner.right, right, right.right));
    }
    return join(left, node, right);
  }

  private Node<K, V> with(Node<K, V> tree, Node<K, V> added) {
    if (tree == null) return added;
    return compare(added.key, tree) < 0
        ? balance(with(tree.left, added), tree, tree.right)
        : balance(tree.left, tree, with(tree.right, added));
  }

  private Node<K, V> without(Node<K, V> tree, Node<K, V> removed) {
    if (tree != removed)
      return compare(removed.key, tree) < 0
          ? balance(without(tree.left, removed), tree, tree.right)
          : balance(tree.left, tree, without(tree.right, removed));
    if (tree.right == null) return tree.left;
    Node<K, V> successor = end(tree.right, true);
    return balance(tree.left, successor, without(tree.right, successor));
  }

  private Node<K, V> end(Node<K, V> node, boolean first) {
    while (node != null && (first ? node.left : node.right) != null)
      node = first ? node.left : node.right;
    return node;
  }

  /** The nearest node above the key (side 1) or below it (-1), or with side 0 only its own. */
  private Node<K, V> nearest(Object key, int side, boolean inclusive) {
    Node<K, V> best = null;
    for (Node<K, V> node = root; node != null; ) {
      int order = compare(key, node);
      if (order == 0 && inclusive) return node;
      if (order == 0) order = side;
      else if (order < 0 ? side > 0 : side < 0) best = node;
      node = order < 0 ? node.left : node.right;
    }
    return best;
  }

  private Entry<K, V> poll(Entry<K, V> entry) {
    if (entry != null) remove(entry.getKey());
    return entry;
  }

  private K keyOf(Entry<K, V> entry) {
    if (entry == null) throw new NoSuchElementException();
    return entry.getKey();
  }

  public int size() {
    return size;
  }

  public Comparator<? super K> comparator() {
    return order;
  }

  public boolean containsKey(Object key) {
    return nearest(key, 0, true) != null;
  }

  public V get(Object key) {
    Node<K, V> node = nearest(key, 0, true);
    return node == null ? null : node.value;
  }

  public V put(K key, V value) {
    Node<K, V> node = nearest(order == null ? Objects.requireNonNull(key) : key, 0, true);
    if (node != null) return node.setValue(value);
    root = with(root, new Node<>(key, value));
    size++;
    changes++;
    return null;
  }

  public V remove(Object key) {
    Node<K, V> node = nearest(key, 0, true);
    if (node == null) return null;
    root = without(root, node);
    size--;
    changes++;
    return node.value;
  }

  public void clear() {
    root = null;
    size = 0;
    changes++;
  }

  public Entry<K, V> firstEntry() {
    return end(root, true);
  }

  public Entry<K, V> lastEntry() {
    return end(root, false);
  }

  public Entry<K, V> pollFirstEntry() {
    return poll(firstEntry());
  }

  public Entry<K, V> pollLastEntry() {
    return poll(lastEntry());
  }

  public K firstKey() {
    return keyOf(firstEntry());
  }

  public K lastKey() {
    return keyOf(lastEntry());
  }

  public Entry<K, V> floorEntry(K key) {
    return nearest(key, -1, true);
  }

  public Entry<K, V> ceilingEntry(K key) {
    return nearest(key, 1, true);
  }

  public Entry<K, V> lowerEntry(K key) {
    return nearest(key, -1, false);
  }

  public Entry<K, V> higherEntry(K key) {
    return nearest(key, 1, false);
  }

  public Set<Entry<K, V>> entrySet() {
    return new Entries() {
      public Iterator<Entry<K, V>> iterator() {
        return new Walk<Entry<K, V>>() {
          {
            next = firstEntry();
          }

          Entry<K, V> after(Entry<K, V> entry) {
            return higherEntry(entry.getKey());
          }
        };
      }
    };
  }
}

package java.util;

public abstract class AbstractMap<K, V> implements Map<K, V> {
  public static class SimpleEntry<K, V> implements Entry<K, V> {
    final K key;
    V value;

    public SimpleEntry(K key, V value) {
      this.key = key;
      this.value = value;
    }

    public K getKey() {
      return key;
    }

    public V getValue() {
      return value;
    }

    public V setValue(V newValue) {
      V old = value;
      value = newValue;
      return old;
    }

    public boolean equals(Object other) {
      return other instanceof Entry<?, ?> entry
          && Objects.equals(key, entry.getKey())
          && Objects.equals(value, entry.getValue());
    }

    public int hashCode() {
      return Objects.hashCode(key) ^ Objects.hashCode(value);
    }

    public String toString() {
      return key + "=" + value;
    }
  }

  public static class SimpleImmutableEntry<K, V> extends SimpleEntry<K, V> {
    public SimpleImmutableEntry(K key, V value) {
      super(key, value);
    }

    public V setValue(V newValue) {
      throw new UnsupportedOperationException();
    }
  }

  /** The entry set of a map that has its own size, clear and lookups. */
  abstract class Entries extends AbstractSet<Entry<K, V>> {
    public int size() {
      return AbstractMap.this.size();
    }

    public void clear() {
      AbstractMap.this.clear();
    }
  }

  /** Iterates over entries that each know their successor, and removes them by key. */
  abstract class Walk<N extends Entry<K, V>> implements Iterator<Entry<K, V>> {
    N next;
    private N last;
    private int expectedChanges = changes;

    abstract N after(N entry);

    public boolean hasNext() {
      return next != null;
    }

    public Entry<K, V> next() {
      if (changes != expectedChanges) throw new ConcurrentModificationException();
      if (next == null) throw new NoSuchElementException();
      last = next;
      next = after(last);
      return last;
    }

    public void remove() {
      if (last == null) throw new IllegalStateException();
      AbstractMap.this.remove(last.getKey());
      last = null;
      expectedChanges = changes;
    }
  }

  /** Iterates over a copy of the entries, and removes them by key. */
  final Iterator<Entry<K, V>> walk(List<Entry<K, V>> snapshot) {
    Iterator<Entry<K, V>> each = snapshot.iterator();
    return new Walk<Entry<K, V>>() {
      {
        next = after(null);
      }

      Entry<K, V> after(Entry<K, V> entry) {
        return each.hasNext() ? each.next() : null;
      }
    };
  }

  int changes; // Counts the additions and removals, for Walk.

  private Entry<K, V> search(Object key) {
    for (Entry<K, V> entry : entrySet()) if (Objects.equals(key, entry.getKey())) return entry;
    return null;
  }

  public int size() {
    return entrySet().size();
  }

  public boolean isEmpty() {
    return size() == 0;
  }

  public boolean containsKey(Object key) {
    return search(key) != null;
  }

  public boolean containsValue(Object value) {
    return values().contains(value);
  }

  public V get(Object key) {
    Entry<K, V> entry = search(key);
    return entry == null ? null : entry.getValue();
  }

  public V put(K key, V value) {
    throw new UnsupportedOperationException();
  }

  public V remove(Object key) {
    V old = get(key);
    entrySet().remove(search(key));
    return old;
  }

  public void putAll(Map<? extends K, ? extends V> others) {
    for (Entry<? extends K, ? extends V> entry : others.entrySet())
      put(entry.getKey(), entry.getValue());
  }

  public void clear() {
    entrySet().clear();
  }

  private <T> Iterator<T> parts(boolean keys) {
    Iterator<Entry<K, V>> entries = entrySet().iterator();
    return new Iterator<T>() {
      public boolean hasNext() {
        return entries.hasNext();
      }

      public T next() {
        return (T) (keys ? entries.next().getKey() : entries.next().getValue());
      }

      public void remove() {
        entries.remove();
      }
    };
  }

  class Keys extends AbstractSet<K> {
    public int size() {
      return AbstractMap.this.size();
    }

    public void clear() {
      AbstractMap.this.clear();
    }

    public boolean contains(Object key) {
      return containsKey(key);
    }

    public boolean remove(Object key) {
      boolean found = containsKey(key);
      AbstractMap.this.remove(key);
      return found;
    }

    public Iterator<K> iterator() {
      return parts(true);
    }
  }

  public Set<K> keySet() {
    return new Keys();
  }

  public Collection<V> values() {
    return new AbstractCollection<V>() {
      public int size() {
        return AbstractMap.this.size();
      }

      public Iterator<V> iterator() {
        return parts(false);
      }
    };
  }

  public boolean equals(Object other) {
    if (!(other instanceof Map<?, ?> map) || map.size() != size()) return false;
    for (Entry<K, V> entry : entrySet())
      if (!map.containsKey(entry.getKey())
          || !Objects.equals(entry.getValue(), map.get(entry.getKey()))) return false;
    return true;
  }

  public int hashCode() {
    return entrySet().hashCode();
  }

  public String toString() {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    for (Entry<K, V> entry : entrySet()) text.add(entry.getKey() + "=" + entry.getValue());
    return text.toString();
  }
}

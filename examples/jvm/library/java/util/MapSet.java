package java.util;

/** The keys of a map, as a set that can be added to. */
class MapSet<E> extends AbstractSet<E> {
  final Map<E, Boolean> map;

  MapSet(Map<E, Boolean> map) {
    this.map = map;
  }

  public int size() {
    return map.size();
  }

  public boolean contains(Object element) {
    return map.containsKey(element);
  }

  public boolean add(E element) {
    return map.put(element, Boolean.TRUE) == null;
  }

  public boolean remove(Object element) {
    return map.remove(element) != null;
  }

  public void clear() {
    map.clear();
  }

  public Iterator<E> iterator() {
    return map.keySet().iterator();
  }
}

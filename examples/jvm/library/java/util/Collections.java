package java.util;

public final class Collections {
  private Collections() {}

  public static <T> List<T> emptyList() {
    return List.of();
  }

  public static <T> Set<T> emptySet() {
    return Set.of();
  }

  public static <K, V> Map<K, V> emptyMap() {
    return Map.of();
  }

  public static <T> Iterator<T> emptyIterator() {
    return Collections.<T>emptyList().iterator();
  }

  public static <T> List<T> singletonList(T element) {
    return nCopies(1, element);
  }

  public static <T> Set<T> singleton(T element) {
    return Set.copyOf(singletonList(element));
  }

  public static <T> List<T> nCopies(int count, T element) {
    return new AbstractList<T>() {
      public int size() {
        return count;
      }

      public T get(int index) {
        Objects.checkIndex(index, count);
        return element;
      }
    };
  }

  public static <T> List<T> unmodifiableList(List<? extends T> list) {
    return new AbstractList<T>() {
      public int size() {
        return list.size();
      }

      public T get(int index) {
        return list.get(index);
      }
    };
  }

  public static <T> Collection<T> unmodifiableCollection(Collection<? extends T> elements) {
    return new ReadOnly<>(elements);
  }

  public static <T> Set<T> unmodifiableSet(Set<? extends T> set) {
    return new ReadOnly<>(set);
  }

  private static final class ReadOnly<T> extends AbstractSet<T> {
    private final Collection<? extends T> elements;

    ReadOnly(Collection<? extends T> elements) {
      this.elements = elements;
    }

    public int size() {
      return elements.size();
    }

    public boolean contains(Object element) {
      return elements.contains(element);
    }

    public Iterator<T> iterator() {
      Iterator<? extends T> each = elements.iterator();
      return new Iterator<T>() {
        public boolean hasNext() {
          return each.hasNext();
        }

        public T next() {
          return each.next();
        }
      };
    }
  }

  public static <K, V> Map<K, V> unmodifiableMap(Map<K, V> map) {
    return new AbstractMap<K, V>() {
      public boolean containsKey(Object key) {
        return map.containsKey(key);
      }

      public V get(Object key) {
        return map.get(key);
      }

      public Set<Entry<K, V>> entrySet() {
        return unmodifiableSet(map.entrySet());
      }
    };
  }

  public static <K, V> Map<K, V> synchronizedMap(Map<K, V> map) {
    return new LockedMap<>(map);
  }

  public static <T> List<T> synchronizedList(List<T> list) {
    return new Vector<>(list, true);
  }

  public static <T> Set<T> newSetFromMap(Map<T, Boolean> map) {
    return new MapSet<>(map);
  }

  public static <T> Enumeration<T> enumeration(Collection<T> elements) {
    Iterator<T> each = elements.iterator();
    return new Enumeration<T>() {
      public boolean hasMoreElements() {
        return each.hasNext();
      }

      public T nextElement() {
        return each.next();
      }
    };
  }

  public static <T> ArrayList<T> list(Enumeration<T> each) {
    ArrayList<T> list = new ArrayList<>();
    while (each.hasMoreElements()) list.add(each.nextElement());
    return list;
  }

  public static <T> boolean addAll(Collection<? super T> to, T... elements) {
    return to.addAll(Arrays.asList(elements));
  }

  public static <T> void sort(List<T> list) {
    list.sort(null);
  }

  public static <T> void sort(List<T> list, Comparator<? super T> order) {
    list.sort(order);
  }

  public static <T> int binarySearch(List<T> list, T key) {
    return binarySearch(list, key, null);
  }

  public static <T> int binarySearch(List<T> list, T key, Comparator<? super T> order) {
    return Arrays.search(0, list.size(), i -> Sorting.compare(order, list.get(i), key));
  }

  public static <T> Comparator<T> reverseOrder() {
    return reverseOrder(null);
  }

  public static <T> Comparator<T> reverseOrder(Comparator<T> order) {
    return (x, y) -> Sorting.compare(order, y, x);
  }

  public static <T> void swap(List<T> list, int i, int j) {
    list.set(i, list.set(j, list.get(i)));
  }

  public static void reverse(List<?> list) {
    for (int i = 0, j = list.size() - 1; i < j; i++, j--) swap(list, i, j);
  }

  public static void shuffle(List<?> list) {
    shuffle(list, new Random());
  }

  public static void shuffle(List<?> list, Random random) {
    for (int count = list.size(); count > 1; count--) swap(list, count - 1, random.nextInt(count));
  }

  public static <T> void fill(List<T> list, T element) {
    list.replaceAll(old -> element);
  }

  public static int frequency(Collection<?> elements, Object wanted) {
    int count = 0;
    for (Object element : elements) if (Objects.equals(wanted, element)) count++;
    return count;
  }

  public static <T> T min(Collection<T> elements) {
    return min(elements, null);
  }

  public static <T> T max(Collection<T> elements) {
    return max(elements, null);
  }

  public static <T> T max(Collection<T> elements, Comparator<? super T> order) {
    return min(elements, reverseOrder(order));
  }

  public static <T> T min(Collection<T> elements, Comparator<? super T> order) {
    T least = elements.iterator().next();
    for (T element : elements) if (Sorting.compare(order, element, least) < 0) least = element;
    return least;
  }
}

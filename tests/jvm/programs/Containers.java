import java.util.*;

/**
 * The collections, under the same random operations. Their orders of iteration are compared too.
 */
public class Containers {
  static final int STEPS = Check.size(4000, 40);

  static void exercise(Map<Integer, String> map) {
    Random random = new Random(2);
    int hash = 0;
    for (int step = 0; step < STEPS; step++) {
      Integer key = random.nextInt(STEPS / 8) * 37 - 500;
      hash =
          31 * hash
              + Objects.hashCode(
                  switch (random.nextInt(7)) {
                    case 0, 1, 2 -> map.put(key, "v" + step);
                    case 3 -> map.remove(key);
                    case 4 -> map.get(key);
                    case 5 -> map.putIfAbsent(key, "absent");
                    default -> map.containsKey(key);
                  });
    }
    map.keySet().removeIf(key -> key % 3 == 0);
    map.replaceAll((key, value) -> value + key);
    Check.show(
        map.size(),
        hash,
        map.hashCode(),
        map.toString().hashCode(),
        map.equals(new HashMap<>(map)),
        map.containsValue("none"));
  }

  static void exercise(List<Integer> list) {
    Random random = new Random(3);
    for (int step = 0; step < STEPS; step++) {
      int index = random.nextInt(list.size() + 1);
      if (index == list.size() || random.nextBoolean()) list.add(index, step);
      else if (random.nextBoolean()) list.remove(index);
      else list.set(index, -list.get(index));
    }
    for (ListIterator<Integer> each = list.listIterator(); each.hasNext(); ) {
      int value = each.next();
      if (value % 5 == 0) each.remove();
      else if (value % 7 == 0) each.add(1);
    }
    list.subList(1, 3).clear();
    Check.show(
        list.size(),
        list.hashCode(),
        list.indexOf(1),
        list.lastIndexOf(1),
        list.remove((Object) 1));
    list.sort(Comparator.<Integer>comparingInt(value -> value % 10).reversed());
    Collections.shuffle(list, random);
    Check.show(
        list.subList(0, 4),
        Collections.max(list),
        list.toArray(new Integer[0]).length,
        list.equals(new ArrayList<>(list)));
    Check.failsWith(
        () -> {
          for (Integer value : list) list.add(value);
        });
    Check.failsWith(() -> list.get(-1));
  }

  static void exercise(Queue<Integer> queue) {
    Random random = new Random(4);
    int hash = 0;
    for (int step = 0; step < STEPS; step++)
      hash =
          31 * hash
              + (random.nextInt(3) > 0
                  ? Boolean.hashCode(queue.offer(random.nextInt(99)))
                  : Objects.hashCode(queue.poll()));
    if (queue instanceof Deque<Integer> deque) {
      deque.push(-1);
      Check.show(deque.removeLast(), deque.peekFirst());
    }
    Check.show(hash, queue.size(), queue.toString().hashCode());
    queue.clear();
    Check.failsWith(queue::remove);
  }

  static void arraysAndRandom() {
    Random random = new Random(5);
    int[] ints = new int[Check.size(1000, 20)];
    Arrays.setAll(ints, i -> random.nextInt());
    double[] doubles = {1, Double.NaN, -0.0, 0, -3, Double.NEGATIVE_INFINITY};
    String[] words = {"pear", "Fig", "apple", "kiwi"};
    byte[] bytes = new byte[6];
    Arrays.sort(ints);
    Arrays.sort(doubles);
    Arrays.sort(
        words, Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder()));
    random.nextBytes(bytes);
    Check.show(
        Arrays.hashCode(ints),
        Arrays.binarySearch(ints, ints[7]),
        Arrays.binarySearch(ints, 0),
        Arrays.toString(doubles),
        Arrays.asList(words),
        Arrays.toString(Arrays.copyOfRange(bytes, 4, 8)));
    Check.show(
        random.nextLong(),
        random.nextInt(1 << 20),
        random.nextInt(-5, 6),
        random.nextLong(1000),
        random.nextDouble(3),
        random.nextInt(Integer.MIN_VALUE, 5),
        Objects.hash(1, "a", null));
  }

  public static void main(String[] args) {
    exercise(new HashMap<>());
    exercise(new Hashtable<>());
    exercise(new TreeMap<>());
    exercise(new LinkedHashMap<>());
    exercise(
        new LinkedHashMap<>(4, 0.75f, true) {
          protected boolean removeEldestEntry(Map.Entry<Integer, String> eldest) {
            return size() > 50;
          }
        });
    exercise(new ArrayList<>());
    exercise(new Vector<>());
    exercise((List<Integer>) new LinkedList<Integer>());
    exercise(new ArrayDeque<>());
    exercise(new PriorityQueue<>());
    exercise((Queue<Integer>) new LinkedList<Integer>());
    arraysAndRandom();
    Stack<String> stack = new Stack<>();
    stack.push("a");
    stack.push("b");
    Check.show(
        stack.search("a"),
        stack.pop(),
        Collections.list(stack.elements()),
        stack.pop(),
        stack.empty());
    Check.fails(stack::peek);
    Map<String, Integer> counts = new TreeMap<>();
    for (String word : "b a c a b a".split(" ")) counts.merge(word, 1, Integer::sum);
    TreeSet<Integer> sorted = new TreeSet<>(Set.of(5, 1, 9));
    Check.show(
        counts,
        new HashSet<>(List.of("one", "two", "three")),
        sorted.floor(4),
        sorted.higher(5),
        sorted.pollFirst(),
        sorted,
        Optional.of(1).map(n -> n + 1));
    Check.failsWith(() -> List.of(1).add(2));
    Check.fails(() -> new ArrayList<>().get(0));
  }
}

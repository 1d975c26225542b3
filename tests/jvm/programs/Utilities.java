import java.lang.management.ManagementFactory;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.function.*;

/** The rest of the class library, a call or two of each. */
public class Utilities {
  static void numbers() {
    Check.show(
        Integer.decode("-0x1F"),
        Long.decode("017"),
        Long.decode("#ff"),
        Integer.parseUnsignedInt("4294967295"),
        Long.parseUnsignedLong("ffffffffffffffff", 16),
        Long.parseUnsignedLong("7"),
        Integer.parseInt("x12y", 1, 3, 10));
    Check.failsWith(() -> Long.parseUnsignedLong("18446744073709551616"));
    Check.failsWith(() -> Byte.parseByte("128"));
    Random random = new Random(7);
    for (int i = 0; i < 5; i++) Check.show(Math.multiplyHigh(random.nextLong(), random.nextLong()));
    Check.show(
        Math.fma(0.1, 10, -1),
        Math.scalb(3.0, -2),
        Math.getExponent(1000.0),
        Math.ulp(1f),
        Math.ulp(1.0),
        Math.nextDown(1.0),
        Math.toDegrees(1),
        Math.hypot(3, 4),
        Math.cbrt(27));
    Check.show(
        Byte.valueOf((byte) -1).hashCode(),
        Short.valueOf("3").compareTo((short) 5),
        Character.valueOf('a'),
        Double.valueOf(-0.0).equals(0.0),
        Float.valueOf(1.5f).intValue(),
        Boolean.TRUE.hashCode(),
        TimeUnit.SECONDS.toMillis(3),
        TimeUnit.DAYS.toNanos(1L << 40));
  }

  static void arrays() {
    int[] a = {1, 2, 3}, b = {1, 2, 4, 0};
    long[] longs = {5, -1, 3, 2};
    char[] chars = "sorted".toCharArray();
    Arrays.sort(longs, 1, 4);
    Arrays.sort(chars);
    Arrays.fill(b, 3, 4, 9);
    Check.show(
        Arrays.mismatch(a, b),
        Arrays.compare(a, b),
        Arrays.compare(a, Arrays.copyOf(a, 5)),
        Arrays.equals(a, 0, 2, b, 0, 2),
        Arrays.toString(longs),
        new String(chars));
    Check.show(
        Arrays.deepEquals(new int[][] {a}, new int[][] {a.clone()}),
        Arrays.deepHashCode(new Object[] {a, "x", new Object[] {longs}}),
        Arrays.copyOf(new String[] {"s"}, 2).getClass());
    Check.fails(() -> Arrays.fill(a, 2, 1, 0));
    BitSet bits = new BitSet();
    bits.set(3, 6);
    bits.set(200);
    bits.flip(4);
    Check.show(bits, bits.cardinality(), bits.nextClearBit(3));
  }

  static void classes() throws Exception {
    Check.show(
        Map.Entry[].class.getCanonicalName(),
        Arrays.toString(Task.class.getInterfaces()),
        Arrays.toString(int[].class.getInterfaces()),
        Task.class.getPackageName(),
        Number.class.isInstance(1),
        Object.class.isAssignableFrom(int.class));
    Check.show(
        Class.forName("[[Ljava.lang.String;").getTypeName(),
        ClassLoader.getPlatformClassLoader().loadClass("java.util.List"),
        Thread.currentThread().getStackTrace()[1],
        ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() >= 0);
    Check.fails(() -> ClassLoader.getPlatformClassLoader().loadClass("Utilities"));
    Check.fails(() -> String.class.cast(1));
  }

  interface Task extends Runnable, Comparable<Task> {}

  static void functions() {
    IntUnaryOperator twice = x -> 2 * x;
    LongPredicate positive = x -> x > 0;
    Check.show(
        twice.andThen(x -> x + 1).compose(x -> -x).applyAsInt(4),
        positive.negate().or(x -> x == 5).test(5),
        BinaryOperator.<String>maxBy(Comparator.comparing(String::length)).apply("one", "two"),
        Predicate.isEqual("a").test("a"));
    List<String> words = new ArrayList<>(Arrays.asList("b", null, "A", "c"));
    words.sort(Comparator.nullsLast(String.CASE_INSENSITIVE_ORDER));
    Check.show(
        words,
        "aXbXc".replaceFirst("X", "-"),
        "Hello".regionMatches(true, 1, "ELL", 0, 3),
        Map.of("k", 1),
        Collections.nCopies(2, "n"),
        new Vector<>(List.of(1, 2, 1)).indexOf(1, 1));
  }

  static void synchronizers() throws Exception {
    AtomicInteger rounds = new AtomicInteger(),
        inside = new AtomicInteger(),
        most = new AtomicInteger();
    CyclicBarrier barrier = new CyclicBarrier(3, rounds::incrementAndGet);
    Semaphore permit = new Semaphore(1);
    List<Integer> seen = Collections.synchronizedList(new ArrayList<>());
    Check.inThreads(
        3,
        index -> {
          try {
            for (int i = 0; i < 5; i++) {
              permit.acquire();
              most.accumulateAndGet(inside.incrementAndGet(), Math::max);
              Thread.yield();
              inside.decrementAndGet();
              permit.release();
              seen.add(barrier.await());
            }
          } catch (InterruptedException | BrokenBarrierException e) {
            throw new IllegalStateException(e);
          }
        });
    Collections.sort(seen);
    Check.show(
        rounds,
        most,
        seen,
        rounds.compareAndExchange(5, 9),
        new AtomicBoolean().compareAndSet(false, true),
        new CountDownLatch(1).await(1, TimeUnit.MILLISECONDS));
  }

  public static void main(String[] args) throws Exception {
    numbers();
    arrays();
    classes();
    functions();
    synchronizers();
  }
}

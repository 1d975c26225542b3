import java.lang.ref.WeakReference;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Java's equivalents of the operations in perf/operations/, timed by the same steps.
 *
 * <p>Usage: Operations [NAME ENTRIES REPEATS MUTATORS...]. With no arguments it lists the names.
 */
final class Operations {
  private static final String NAMES =
      "alloc alloc-array store-young store-old store-old-to-young exchange compare-exchange"
          + " copy-range identity-hash monitor monitor-new intern-hit intern-add"
          + " weak-reference finalizer";
  private static final int SCRATCH_SLOTS = 64;
  private static final int SCRATCH_LENGTH = 2048;
  private static final int ARRAY_LENGTH = 16;
  private static final int RING_SLOTS = 1 << 16;
  private static final int TEXT_BYTES = 8;
  private static final long SAMPLE_NS = 30_000_000;
  private static final int WARM_UPS = 5;

  private static Object[] boxes;
  private static long nextId;

  private static final class Box {
    Box next;
    final long id;

    Box(long id) {
      this.id = id;
    }
  }

  private final Object[] scratch = new Object[SCRATCH_LENGTH];
  private final AtomicReferenceArray<Object> atomic = new AtomicReferenceArray<>(SCRATCH_LENGTH);
  private final Sequence random;
  private long sum;
  private long elapsedNs;

  private Operations(int index) {
    random = new Sequence(index + 1);
  }

  /** An object that never escapes would not be allocated at all. */
  private void letEscape(long turn, Object object) {
    if (turn % 1024 == 0) scratch[0] = object;
  }

  private void alloc(long count) {
    for (long turn = 0; turn < count; turn++) letEscape(turn, new Box(turn));
  }

  private void allocArray(long count) {
    for (long turn = 0; turn < count; turn++) letEscape(turn, new Object[ARRAY_LENGTH]);
  }

  private static void storeInto(long count, Object[] array, Object value) {
    for (long turn = 0; turn < count; turn++) array[(int) turn & (SCRATCH_SLOTS - 1)] = value;
  }

  private void exchange(long count) {
    for (long turn = 0; turn < count; turn++) atomic.getAndSet(0, boxes[0]);
  }

  private void compareExchange(long count) {
    atomic.set(0, boxes[0]);
    for (long turn = 0; turn < count; turn++) require(atomic.compareAndSet(0, boxes[0], boxes[0]));
  }

  private void copyRange(long count) {
    Arrays.fill(scratch, 0, ARRAY_LENGTH, new Box(0));
    for (long turn = 0; turn < count; turn++) {
      int to = ARRAY_LENGTH + ((int) turn & (ARRAY_LENGTH - 1));
      System.arraycopy(scratch, 0, scratch, to, ARRAY_LENGTH);
    }
  }

  private void identityHash(long count) {
    for (long turn = 0; turn < count; turn++) sum += System.identityHashCode(new Box(turn));
  }

  private void monitor(long count) {
    for (long turn = 0; turn < count; turn++) {
      synchronized (boxes[random.below(boxes.length)]) {
        sum++;
      }
    }
  }

  private void monitorNew(long count) {
    for (long turn = 0; turn < count; turn++) {
      Box box = new Box(turn);
      letEscape(turn, box);
      synchronized (box) {
        sum++;
      }
    }
  }

  private static String internString(long id) {
    byte[] text = new byte[TEXT_BYTES];
    for (int i = 0; i < TEXT_BYTES; i++) text[i] = (byte) ('0' + (id >>> (5 * i)) % 32);
    return new String(text, StandardCharsets.ISO_8859_1).intern();
  }

  private void internHit(long count) {
    for (long turn = 0; turn < count; turn++) {
      int id = random.below(boxes.length);
      require(internString(id) == boxes[id]);
    }
  }

  private void internAdd(long count, long firstId) {
    for (long turn = 0; turn < count; turn++) letEscape(turn, internString(firstId + turn));
  }

  private void weakReference(long count) {
    Object[] ring = new Object[RING_SLOTS];
    scratch[0] = ring;
    for (long turn = 0; turn < count; turn++)
      ring[(int) turn & (RING_SLOTS - 1)] = new WeakReference<>(new Box(turn));
    scratch[0] = null;
  }

  private static final class Finalizable {
    static volatile boolean finalized;

    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
      finalized = true;
    }
  }

  /** Without waiting for the finalizers now and then, their queue would fill the heap. */
  @SuppressWarnings({"deprecation", "removal"})
  private void finalizer(long count) {
    for (long turn = 0; turn < count; turn++) {
      letEscape(turn, new Finalizable());
      if (turn % RING_SLOTS == 0) System.runFinalization();
    }
  }

  private void run(String name, long count, long firstId) {
    long startNs = System.nanoTime();
    switch (name) {
      case "alloc" -> alloc(count);
      case "alloc-array" -> allocArray(count);
      case "store-young" -> {
        scratch[0] = new Object[SCRATCH_SLOTS];
        storeInto(count, (Object[]) scratch[0], new Box(0));
      }
      case "store-old" -> storeInto(count, scratch, boxes[0]);
      case "store-old-to-young" -> storeInto(count, scratch, new Box(0));
      case "exchange" -> exchange(count);
      case "compare-exchange" -> compareExchange(count);
      case "copy-range" -> copyRange(count);
      case "identity-hash" -> identityHash(count);
      case "monitor" -> monitor(count);
      case "monitor-new" -> monitorNew(count);
      case "intern-hit" -> internHit(count);
      case "intern-add" -> internAdd(count, firstId);
      case "weak-reference" -> weakReference(count);
      case "finalizer" -> finalizer(count);
      default -> throw new IllegalArgumentException("there is no operation " + name);
    }
    elapsedNs = System.nanoTime() - startNs;
  }

  private static void require(boolean done) {
    if (!done) throw new IllegalStateException("an operation failed");
  }

  /** The mean time of a thread. A thread's failure ends the process. */
  private static long takeSample(String name, Operations[] loops, int mutators, long count)
      throws InterruptedException {
    Thread[] threads = new Thread[mutators];
    for (int i = 0; i < mutators; i++, nextId += count) {
      Operations loop = loops[i];
      long firstId = nextId;
      threads[i] = new Thread(() -> loop.run(name, count, firstId));
      threads[i].start();
    }
    long totalNs = 0;
    for (int i = 0; i < mutators; i++) {
      threads[i].join();
      totalNs += loops[i].elapsedNs;
    }
    return totalNs / mutators;
  }

  private static void measure(String name, Operations[] loops, int mutators, int repeats)
      throws InterruptedException {
    long count = 256;
    // Again and again, since compiling the loop shortens the sample.
    for (int i = 0; i < WARM_UPS; i++)
      while (takeSample(name, loops, mutators, count) < SAMPLE_NS) count *= 2;
    StringBuilder times = new StringBuilder();
    for (int i = 0; i < repeats; i++)
      times.append(i == 0 ? "" : ",").append(takeSample(name, loops, mutators, count));
    System.out.println(
        "{\"mutators\":" + mutators + ",\"turns\":" + count + ",\"sample_ns\":[" + times + "]}");
  }

  private static Object newEntry(String name, int index) {
    if (name.startsWith("intern")) return internString(index);
    return name.equals("finalizer") ? new Finalizable() : new Box(index);
  }

  public static void main(String[] arguments) throws InterruptedException {
    if (arguments.length == 0) {
      System.out.println(NAMES);
      return;
    }
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> {
          failure.printStackTrace();
          System.exit(1);
        });
    String name = arguments[0];
    boxes = new Object[Math.max(1, Integer.parseInt(arguments[1]))];
    nextId = boxes.length;
    for (int i = 0; i < boxes.length; i++) boxes[i] = newEntry(name, i);
    for (int next = 3; next < arguments.length; next++) {
      Operations[] loops = new Operations[Integer.parseInt(arguments[next])];
      for (int i = 0; i < loops.length; i++) loops[i] = new Operations(i);
      System.gc(); // Makes all of it old.
      measure(name, loops, loops.length, Integer.parseInt(arguments[2]));
    }
  }
}

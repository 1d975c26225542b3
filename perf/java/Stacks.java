/**
 * The twins of perf/pauses/stacks.c. Threads recurse, with a node in each frame, and wait at the
 * bottom. They allocate nothing, or their allocation buffers would fill young space.
 *
 * <p>A waiting frame cannot be read, so each checks its node as it returns.
 */
final class Stacks {
  private static final int FRAMES_PER_THREAD = 100;
  private static final long STACK_BYTES = 1 << 18;
  private static final long STACK_BYTES_PER_FRAME = 256;
  private static final int WARM_UP_ROUNDS = 10;
  private static final int WARM_UP_FRAMES = 20000;

  private final boolean deep;
  private final Object arrivals = new Object();
  private Node[] nodes = {};
  private Sleeper[] sleepers = {};
  private int arrived;
  private boolean released;

  private Stacks(boolean deep) {
    this.deep = deep;
  }

  /** So that the timed frames are compiled ones, and the JDK has made what threads need. */
  private static void warmUp() {
    Stacks stacks = new Stacks(false);
    for (int i = 0; i < WARM_UP_ROUNDS; i++) {
      stacks.start(new Builder(WARM_UP_FRAMES, false));
      stacks.stop();
    }
  }

  static Workload workload(String variant) {
    warmUp();
    Stacks stacks = new Stacks(variant.startsWith("deep"));
    return variant.endsWith("first") ? stacks.new First() : stacks.new Later();
  }

  private final class Sleeper extends Thread {
    private final int first;
    private final int end;
    int intactFrames;

    Sleeper(int first, int end) {
      super(null, null, "sleeper", STACK_BYTES + STACK_BYTES_PER_FRAME * (end - first));
      this.first = first;
      this.end = end;
    }

    @Override
    public void run() {
      intactFrames = descend(first);
    }

    private int descend(int index) {
      Node held = nodes[index];
      nodes[index] = null;
      int intact = index + 1 < end ? descend(index + 1) : sleepUntilReleased();
      return held.value == index ? intact + 1 : intact;
    }
  }

  private int sleepUntilReleased() {
    synchronized (arrivals) {
      if (++arrived == sleepers.length) arrivals.notify();
    }
    synchronized (this) {
      while (!released) waitOn(this);
    }
    return 0;
  }

  private static void waitOn(Object monitor) {
    try {
      monitor.wait();
    } catch (InterruptedException error) {
      throw new IllegalStateException(error);
    }
  }

  private void start(Builder builder) {
    nodes = new Node[builder.size];
    for (int i = 0; i < nodes.length; i++) nodes[i] = builder.newNode(i);
    int share = deep ? builder.size : FRAMES_PER_THREAD;
    sleepers = new Sleeper[(builder.size + share - 1) / share];
    arrived = 0;
    released = false;
    for (int i = 0; i < sleepers.length; i++) {
      sleepers[i] = new Sleeper(i * share, Math.min(builder.size, (i + 1) * share));
      sleepers[i].start();
    }
    synchronized (arrivals) {
      while (arrived < sleepers.length) waitOn(arrivals);
    }
    nodes = null;
  }

  private void stop() {
    synchronized (this) {
      released = true;
      notifyAll();
    }
    for (Sleeper sleeper : sleepers) {
      try {
        sleeper.join();
      } catch (InterruptedException error) {
        throw new IllegalStateException(error);
      }
      if (sleeper.intactFrames != sleeper.end - sleeper.first)
        throw new IllegalStateException("a frame lost its node");
    }
    sleepers = new Sleeper[0];
  }

  private final class First extends Workload {
    @Override
    void build(Builder builder) {
      start(builder);
    }

    @Override
    void walk(Builder builder, Census found) {
      stop();
      for (int i = 0; i < builder.size; i++) found.add(i);
    }
  }

  private final class Later extends Workload.BesideOld {
    @Override
    void buildOld(Builder builder) {
      start(builder);
    }

    @Override
    void clear(Builder builder) {}

    @Override
    void build(Builder builder) {}

    @Override
    void walk(Builder builder, Census found) {
      for (int i = 0; i < builder.size; i++) found.mix(i);
    }

    @Override
    void release() {
      stop();
    }
  }
}

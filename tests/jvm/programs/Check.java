import java.util.function.BooleanSupplier;

/** What the programs share. Each prints its results, which must be the same on HotSpot. */
final class Check {
  /** With -Dsmall=true, sizes suit a collection at every allocation. */
  static final boolean SMALL = Boolean.getBoolean("small");

  static volatile Object sink;

  interface Action {
    void run() throws Throwable;
  }

  static int size(int normal, int small) {
    return SMALL ? small : normal;
  }

  static void show(Object... values) {
    StringBuilder line = new StringBuilder();
    for (Object value : values) line.append(value).append(' ');
    System.out.println(line);
  }

  private static Throwable thrownBy(Action action) {
    try {
      action.run();
    } catch (Throwable thrown) {
      return thrown;
    }
    throw new AssertionError("nothing was thrown");
  }

  /** Prints the exception's class and message. */
  static void fails(Action action) {
    show(thrownBy(action));
  }

  /** Prints only the class, where the message is the VM's own. */
  static void failsWith(Action action) {
    show(thrownBy(action).getClass().getName());
  }

  static void garbage(int arrays) {
    for (int i = 0; i < arrays; i++) sink = new long[100];
  }

  static void collectUntil(BooleanSupplier done) throws InterruptedException {
    while (!done.getAsBoolean()) {
      System.gc();
      Thread.sleep(2);
    }
  }

  static void inThreads(int count, java.util.function.IntConsumer work)
      throws InterruptedException {
    Thread[] threads = new Thread[count];
    for (int i = 0; i < count; i++) {
      int index = i;
      threads[i] = new Thread(() -> work.accept(index));
      threads[i].start();
    }
    for (Thread thread : threads) thread.join();
  }
}

/** A whole program: the twin of perf/programs/program.h and threads.c. */
abstract class Program {
  final int size;
  final int mutators;

  Program(int size, int mutators) {
    this.size = size;
    this.mutators = mutators;
  }

  /** Returns a checksum. */
  long run() throws Exception {
    return runShares();
  }

  /** The work of one mutator. */
  abstract long share(int index) throws Exception;

  /** How many of {@code total} items fall to one share. */
  final int shareOf(int index, int total) {
    return total / mutators + (index < total % mutators ? 1 : 0);
  }

  /** Runs each share on its own thread, the first on the caller's, and adds up their results. */
  final long runShares() throws Exception {
    Helper[] helpers = new Helper[mutators];
    for (int i = 1; i < mutators; i++) {
      helpers[i] = new Helper(i);
      helpers[i].start();
    }
    long sum = share(0);
    for (int i = 1; i < mutators; i++) {
      helpers[i].join();
      sum += helpers[i].result;
    }
    return sum;
  }

  /** Ends the process, since other threads may be waiting for the one that failed. */
  static void fail(Throwable cause) {
    try {
      System.err.println(cause);
    } finally {
      System.exit(cause instanceof OutOfMemoryError ? 3 : 1);
    }
  }

  private final class Helper extends Thread {
    private final int index;
    long result;

    Helper(int index) {
      this.index = index;
    }

    @Override
    public void run() {
      try {
        result = share(index);
      } catch (Throwable cause) {
        fail(cause);
      }
    }
  }
}

/** The random sequence and the checksum of perf/common/support.h. */
final class Sequence {
  private long state;

  Sequence(long seed) {
    state = seed;
  }

  /** A number from 0 to bound - 1. */
  int below(int bound) {
    state = state * 6364136223846793005L + 1442695040888963407L;
    return (int) (((state >>> 32) * bound) >>> 32);
  }

  /** Folds a value into a checksum that depends on order. */
  static long mix(long checksum, long value) {
    return (checksum ^ (checksum >>> 29)) * 0x100000001b3L + value + 1;
  }
}

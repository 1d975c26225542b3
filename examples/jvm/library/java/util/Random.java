package java.util;

import java.io.Serializable;
import java.util.concurrent.atomic.AtomicLong;

/** The generator and the derived values are those that the Java SE API specifies. */
public class Random implements Serializable {
  private static final long MULTIPLIER = 0x5DEECE66DL, MASK = (1L << 48) - 1;
  private final AtomicLong state = new AtomicLong();
  private double spareGaussian = Double.NaN;

  public Random() {
    this(System.nanoTime() * MULTIPLIER + new Object().hashCode());
  }

  public Random(long seed) {
    setSeed(seed);
  }

  public void setSeed(long seed) {
    state.set((seed ^ MULTIPLIER) & MASK);
    spareGaussian = Double.NaN;
  }

  protected int next(int bits) {
    while (true) {
      long current = state.get(), following = (current * MULTIPLIER + 11) & MASK;
      if (state.compareAndSet(current, following)) return (int) (following >>> 48 - bits);
    }
  }

  public int nextInt() {
    return next(32);
  }

  public long nextLong() {
    return ((long) next(32) << 32) + next(32);
  }

  public boolean nextBoolean() {
    return next(1) != 0;
  }

  public float nextFloat() {
    return next(24) * 0x1p-24f;
  }

  public double nextDouble() {
    return (((long) next(26) << 27) + next(27)) * 0x1p-53;
  }

  public double nextDouble(double bound) {
    return nextDouble(0, bound);
  }

  public double nextDouble(double origin, double bound) {
    return Math.min(nextDouble() * (bound - origin) + origin, Math.nextAfter(bound, origin));
  }

  public int nextInt(int bound) {
    if (bound <= 0) throw new IllegalArgumentException("bound must be positive");
    if ((bound & bound - 1) == 0) return (int) ((long) next(31) * bound >> 31);
    while (true) {
      int drawn = next(31), value = drawn % bound;
      if (drawn - value + (bound - 1) >= 0) return value;
    }
  }

  public int nextInt(int origin, int bound) {
    return (int) between(origin, bound, Integer.MAX_VALUE);
  }

  public long nextLong(long bound) {
    return nextLong(0, bound);
  }

  public long nextLong(long origin, long bound) {
    return between(origin, bound, Long.MAX_VALUE);
  }

  /** Draws ints or longs, as `max` says, and rejects those that would bias the result. */
  private long between(long origin, long bound, long max) {
    if (origin >= bound) throw new IllegalArgumentException("bound must be greater than origin");
    long span = bound - origin;
    while (true) {
      long drawn = max == Long.MAX_VALUE ? nextLong() : nextInt(), magnitude = drawn >>> 1 & max;
      if ((span & span - 1) == 0) return origin + (drawn & span - 1);
      if (span < 0 || span > max) {
        if (drawn >= origin && drawn < bound) return drawn;
      } else if (magnitude - magnitude % span <= max - (span - 1)) {
        return origin + magnitude % span;
      }
    }
  }

  public void nextBytes(byte[] bytes) {
    for (int i = 0, word = 0; i < bytes.length; i++) {
      word = i % 4 == 0 ? nextInt() : word >> 8;
      bytes[i] = (byte) word;
    }
  }

  public synchronized double nextGaussian() {
    double spare = spareGaussian;
    spareGaussian = Double.NaN;
    if (!Double.isNaN(spare)) return spare;
    while (true) {
      double x = 2 * nextDouble() - 1, y = 2 * nextDouble() - 1, square = x * x + y * y;
      if (square >= 1 || square == 0) continue;
      double scale = Math.sqrt(-2 * Math.log(square) / square);
      spareGaussian = y * scale;
      return x * scale;
    }
  }
}

/** Every operator, conversion and comparison, on the values at the edges. */
public class Arithmetic {
  static final int[] INTS = {0, 1, -1, 7, -33, 65, 0x8000, Integer.MIN_VALUE, Integer.MAX_VALUE};
  static final long[] LONGS = {
    0, 1, -1, -7, 65, 1L << 32, 0x7f0000001000L, Long.MIN_VALUE, Long.MAX_VALUE
  };
  static final double[] DOUBLES = {
    0, -0.0, 1, -2.5, 0.1, 3e9, -1e19, 1e300, Double.MIN_VALUE, Double.NaN, Double.POSITIVE_INFINITY
  };
  static long hash;

  static void mix(long... values) {
    for (long value : values) hash = hash * 1000003 + value;
  }

  static long bits(double value) {
    return Double.doubleToLongBits(value);
  }

  static int flags(boolean... values) {
    int flags = 0;
    for (boolean value : values) flags = 2 * flags + (value ? 1 : 0);
    return flags;
  }

  public static void main(String[] args) {
    for (int x : INTS) {
      for (int y : INTS) {
        mix(
            x + y,
            x - y,
            x * y,
            x & y,
            x | y,
            x ^ y,
            x << y,
            x >> y,
            x >>> y,
            flags(x < y, x <= y, x == y, x != y, x >= y, x > y));
        if (y != 0)
          mix(x / y, x % y, Math.floorDiv(x, y), Math.floorMod(x, y), Integer.divideUnsigned(x, y));
      }
      mix(
          -x,
          (byte) x,
          (char) x,
          (short) x,
          bits((float) x),
          bits(x),
          flags(x < 0, x <= 0, x == 0, x != 0, x >= 0, x > 0));
      mix(
          Integer.bitCount(x),
          Integer.reverse(x),
          Integer.reverseBytes(x),
          Integer.highestOneBit(x),
          Integer.numberOfLeadingZeros(x),
          Integer.numberOfTrailingZeros(x),
          Integer.rotateLeft(x, 5));
      Check.show(x, hash);
    }
    for (long x : LONGS) {
      for (long y : LONGS) {
        mix(
            x + y,
            x - y,
            x * y,
            x & y,
            x | y,
            x ^ y,
            x << y,
            x >> y,
            x >>> y,
            flags(x < y, x == y, x > y),
            Long.compareUnsigned(x, y));
        if (y != 0)
          mix(
              x / y,
              x % y,
              Math.floorMod(x, y),
              Long.divideUnsigned(x, y),
              Long.remainderUnsigned(x, y));
        try {
          mix(Math.addExact(x, y));
          mix(Math.subtractExact(x, y));
          mix(Math.multiplyExact(x, y));
        } catch (ArithmeticException e) {
          mix(e.getMessage().hashCode());
        }
      }
      mix(
          -x,
          (int) x,
          bits((float) x),
          bits((double) x),
          Long.reverse(x),
          Long.highestOneBit(x),
          Long.hashCode(x));
      Check.show(x, hash);
    }
    for (double x : DOUBLES) {
      float f = (float) x;
      for (double y : DOUBLES) {
        float g = (float) y;
        mix(
            bits(x + y),
            bits(x - y),
            bits(x * y),
            bits(x / y),
            bits(x % y),
            flags(x < y, x <= y, x == y, x >= y, x > y));
        mix(
            bits(f + g),
            bits(f - g),
            bits(f * g),
            bits(f / g),
            bits(f % g),
            flags(f < g, f <= g, f == g, f >= g, f > g));
        mix(bits(Math.min(x, y)), bits(Math.max(f, g)), Double.compare(x, y), Float.compare(f, g));
      }
      mix(
          bits(-x),
          bits(-f),
          (int) x,
          (long) x,
          (int) f,
          (long) f,
          Math.round(x),
          Math.round(f),
          bits(Math.abs(x)),
          bits(Math.signum(x)));
      mix(
          bits(Math.sqrt(x)),
          bits(Math.floor(x)),
          bits(Math.ceil(x)),
          bits(Math.rint(x)),
          Double.hashCode(x),
          Float.hashCode(f));
      Check.show(hash);
    }
    System.out.printf(
        "%.12f %.12f %.12f %.12f %.12f %.12f%n",
        Math.sin(1), Math.cos(2), Math.exp(3), Math.log(4), Math.pow(5, 0.3), Math.atan2(6, 7));
    Check.show(
        Math.pow(1, Double.NaN),
        Math.pow(2, 10),
        Math.round(-2.5),
        Math.round(0.49999999999999994),
        0f,
        1f,
        2f,
        0d,
        1d);
    Check.fails(() -> mix(1 / INTS[0]));
    Check.fails(() -> mix(1 % LONGS[0]));
  }
}

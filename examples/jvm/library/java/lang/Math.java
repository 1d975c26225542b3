package java.lang;

import java.util.Random;

public final class Math {
  public static final double PI = 3.141592653589793, E = 2.718281828459045;
  private static Random generator;

  private Math() {}

  public static int abs(int x) {
    return x < 0 ? -x : x;
  }

  public static long abs(long x) {
    return x < 0 ? -x : x;
  }

  public static float abs(float x) {
    return x <= 0 ? 0 - x : x;
  }

  public static double abs(double x) {
    return x <= 0 ? 0 - x : x;
  }

  public static int min(int x, int y) {
    return x < y ? x : y;
  }

  public static long min(long x, long y) {
    return x < y ? x : y;
  }

  public static float min(float x, float y) {
    return (float) min((double) x, y);
  }

  public static double min(double x, double y) {
    return x < y || x != x || (x == y && 1 / x < 0) ? x : y;
  }

  public static int max(int x, int y) {
    return x > y ? x : y;
  }

  public static long max(long x, long y) {
    return x > y ? x : y;
  }

  public static float max(float x, float y) {
    return (float) max((double) x, y);
  }

  public static double max(double x, double y) {
    return x > y || x != x || (x == y && 1 / x > 0) ? x : y;
  }

  public static int round(float x) {
    return (int) floor(x + 0.5);
  }

  public static long round(double x) {
    double below = floor(x);
    return (long) (x - below >= 0.5 ? below + 1 : below);
  }

  public static float signum(float x) {
    return (float) signum((double) x);
  }

  public static double signum(double x) {
    return x > 0 ? 1 : x < 0 ? -1 : x;
  }

  public static double toRadians(double degrees) {
    return degrees * (PI / 180);
  }

  public static double toDegrees(double radians) {
    return radians * (180 / PI);
  }

  public static int floorDiv(int x, int y) {
    return (int) floorDiv((long) x, (long) y);
  }

  public static long floorDiv(long x, int y) {
    return floorDiv(x, (long) y);
  }

  public static long floorDiv(long x, long y) {
    return x % y != 0 && (x ^ y) < 0 ? x / y - 1 : x / y;
  }

  public static int floorMod(int x, int y) {
    return (int) floorMod((long) x, (long) y);
  }

  public static int floorMod(long x, int y) {
    return (int) floorMod(x, (long) y);
  }

  public static long floorMod(long x, long y) {
    long rest = x % y;
    return rest != 0 && (x ^ y) < 0 ? rest + y : rest;
  }

  public static int toIntExact(long x) {
    if ((int) x != x) throw new ArithmeticException("integer overflow");
    return (int) x;
  }

  public static int addExact(int x, int y) {
    return toIntExact((long) x + y);
  }

  public static int subtractExact(int x, int y) {
    return toIntExact((long) x - y);
  }

  public static int multiplyExact(int x, int y) {
    return toIntExact((long) x * y);
  }

  public static int negateExact(int x) {
    return toIntExact(-(long) x);
  }

  public static int incrementExact(int x) {
    return addExact(x, 1);
  }

  public static long addExact(long x, long y) {
    return exact(x + y, x + y < x == y < 0);
  }

  public static long subtractExact(long x, long y) {
    return exact(x - y, x - y > x == y < 0);
  }

  public static long multiplyExact(long x, int y) {
    return multiplyExact(x, (long) y);
  }

  public static long multiplyExact(long x, long y) {
    return exact(x * y, y == 0 || (x * y / y == x && (x != Long.MIN_VALUE || y != -1)));
  }

  private static long exact(long result, boolean fits) {
    if (!fits) throw new ArithmeticException("long overflow");
    return result;
  }

  public static double ulp(double x) {
    return nextAfter(abs(x), Double.POSITIVE_INFINITY) - abs(x);
  }

  public static double nextUp(double x) {
    return nextAfter(x, Double.POSITIVE_INFINITY);
  }

  public static synchronized double random() {
    if (generator == null) generator = new Random();
    return generator.nextDouble();
  }

  public static int decrementExact(int x) {
    return subtractExact(x, 1);
  }

  public static long incrementExact(long x) {
    return addExact(x, 1);
  }

  public static long decrementExact(long x) {
    return subtractExact(x, 1);
  }

  public static long negateExact(long x) {
    return subtractExact(0, x);
  }

  public static int absExact(int x) {
    return x < 0 ? negateExact(x) : x;
  }

  public static long multiplyFull(int x, int y) {
    return (long) x * y;
  }

  public static long multiplyHigh(long x, long y) {
    long xLow = x & 0xffffffffL,
        yLow = y & 0xffffffffL,
        middle = (x >> 32) * yLow + (xLow * yLow >>> 32);
    return (x >> 32) * (y >> 32)
        + (middle >> 32)
        + ((middle & 0xffffffffL) + xLow * (y >> 32) >> 32);
  }

  public static float copySign(float x, float y) {
    return (float) copySign((double) x, y);
  }

  public static float ulp(float x) {
    return Float.intBitsToFloat(Float.floatToRawIntBits(abs(x)) + 1) - abs(x);
  }

  public static double nextDown(double x) {
    return -nextUp(-x);
  }

  public static int getExponent(double x) {
    return (int) (Double.doubleToRawLongBits(x) >> 52 & 0x7ff) - 1023;
  }

  public static native double fma(double x, double y, double addend);

  public static native double scalb(double x, int exponent);

  public static native double sqrt(double x);

  public static native double cbrt(double x);

  public static native double sin(double x);

  public static native double cos(double x);

  public static native double tan(double x);

  public static native double asin(double x);

  public static native double acos(double x);

  public static native double atan(double x);

  public static native double sinh(double x);

  public static native double cosh(double x);

  public static native double tanh(double x);

  public static native double exp(double x);

  public static native double expm1(double x);

  public static native double log(double x);

  public static native double log10(double x);

  public static native double log1p(double x);

  public static native double floor(double x);

  public static native double ceil(double x);

  public static native double rint(double x);

  public static native double pow(double x, double y);

  public static native double atan2(double x, double y);

  public static native double hypot(double x, double y);

  public static native double copySign(double x, double y);

  public static native double nextAfter(double x, double y);

  public static native double IEEEremainder(double x, double y);
}

package java.lang;

import scav.Decimal;

public final class Double extends Number implements Comparable<Double> {
  public static final Class<Double> TYPE = Class.primitive('D');
  public static final int BYTES = 8, SIZE = 8 * BYTES;
  public static final double MIN_VALUE = 0x1p-1074,
      MIN_NORMAL = 0x1p-1022,
      MAX_VALUE = 0x1.fffffffffffffp1023;
  private final double value;

  public Double(double value) {
    this.value = value;
  }

  public Double(String text) {
    value = parseDouble(text);
  }

  public static Double valueOf(String text) {
    return valueOf(parseDouble(text));
  }

  public int intValue() {
    return (int) value;
  }

  public long longValue() {
    return (long) value;
  }

  public float floatValue() {
    return (float) value;
  }

  public double doubleValue() {
    return value;
  }

  public int compareTo(Double other) {
    return compare(value, other.value);
  }

  public boolean equals(Object other) {
    return other instanceof Double box && compareTo(box) == 0;
  }

  public int hashCode() {
    return hashCode(value);
  }

  public String toString() {
    return toString(value);
  }

  public static final double POSITIVE_INFINITY = 1d / 0, NEGATIVE_INFINITY = -1d / 0, NaN = 0d / 0;

  public static Double valueOf(double value) {
    return new Double(value);
  }

  public static double parseDouble(String text) {
    return Decimal.parse(text, false);
  }

  public static String toString(double value) {
    return Decimal.toString(value, false);
  }

  public static boolean isNaN(double value) {
    return value != value;
  }

  public static boolean isInfinite(double value) {
    return Math.abs(value) == POSITIVE_INFINITY;
  }

  public static boolean isFinite(double value) {
    return Math.abs(value) <= MAX_VALUE;
  }

  public boolean isNaN() {
    return isNaN(value);
  }

  public boolean isInfinite() {
    return isInfinite(value);
  }

  public static double sum(double x, double y) {
    return x + y;
  }

  public static double min(double x, double y) {
    return Math.min(x, y);
  }

  public static double max(double x, double y) {
    return Math.max(x, y);
  }

  public static int compare(double x, double y) {
    return x < y ? -1 : x > y ? 1 : Long.compare(doubleToLongBits(x), doubleToLongBits(y));
  }

  public static int hashCode(double value) {
    return Long.hashCode(doubleToLongBits(value));
  }

  public static long doubleToLongBits(double value) {
    return isNaN(value) ? 0x7ff8L << 48 : doubleToRawLongBits(value);
  }

  public static native long doubleToRawLongBits(double value);

  public static native double longBitsToDouble(long bits);
}

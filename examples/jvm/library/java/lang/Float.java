package java.lang;

import scav.Decimal;

public final class Float extends Number implements Comparable<Float> {
  public static final Class<Float> TYPE = Class.primitive('F');
  public static final int BYTES = 4, SIZE = 8 * BYTES;
  public static final float MIN_VALUE = 0x1p-149f,
      MIN_NORMAL = 0x1p-126f,
      MAX_VALUE = 0x1.fffffep127f;
  private final float value;

  public Float(float value) {
    this.value = value;
  }

  public Float(String text) {
    value = parseFloat(text);
  }

  public static Float valueOf(String text) {
    return valueOf(parseFloat(text));
  }

  public int intValue() {
    return (int) value;
  }

  public long longValue() {
    return (long) value;
  }

  public float floatValue() {
    return value;
  }

  public double doubleValue() {
    return value;
  }

  public int compareTo(Float other) {
    return compare(value, other.value);
  }

  public boolean equals(Object other) {
    return other instanceof Float box && compareTo(box) == 0;
  }

  public int hashCode() {
    return hashCode(value);
  }

  public String toString() {
    return toString(value);
  }

  public static final float POSITIVE_INFINITY = 1f / 0, NEGATIVE_INFINITY = -1f / 0, NaN = 0f / 0;

  public static Float valueOf(float value) {
    return new Float(value);
  }

  public static float parseFloat(String text) {
    return (float) Decimal.parse(text, true);
  }

  public static String toString(float value) {
    return Decimal.toString(value, true);
  }

  public static boolean isNaN(float value) {
    return value != value;
  }

  public static boolean isInfinite(float value) {
    return Math.abs(value) == POSITIVE_INFINITY;
  }

  public static boolean isFinite(float value) {
    return Math.abs(value) <= MAX_VALUE;
  }

  public boolean isNaN() {
    return isNaN(value);
  }

  public boolean isInfinite() {
    return isInfinite(value);
  }

  public static float sum(float x, float y) {
    return x + y;
  }

  public static float min(float x, float y) {
    return Math.min(x, y);
  }

  public static float max(float x, float y) {
    return Math.max(x, y);
  }

  public Float(double value) {
    this.value = (float) value;
  }

  public static int compare(float x, float y) {
    return Double.compare(x, y);
  }

  public static int hashCode(float value) {
    return floatToIntBits(value);
  }

  public static int floatToIntBits(float value) {
    return isNaN(value) ? 0x7fc00000 : floatToRawIntBits(value);
  }

  public static native int floatToRawIntBits(float value);

  public static native float intBitsToFloat(int bits);
}

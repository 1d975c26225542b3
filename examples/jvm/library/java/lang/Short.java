package java.lang;

public final class Short extends Number implements Comparable<Short> {
  public static final Class<Short> TYPE = Class.primitive('S');
  public static final int BYTES = 2, SIZE = 8 * BYTES;
  public static final short MIN_VALUE = -32768, MAX_VALUE = 32767;
  private final short value;

  public Short(short value) {
    this.value = value;
  }

  public Short(String text) {
    value = parseShort(text);
  }

  public static Short valueOf(String text) {
    return valueOf(parseShort(text));
  }

  public int intValue() {
    return value;
  }

  public long longValue() {
    return value;
  }

  public float floatValue() {
    return value;
  }

  public double doubleValue() {
    return value;
  }

  public int compareTo(Short other) {
    return compare(value, other.value);
  }

  public boolean equals(Object other) {
    return other instanceof Short box && value == box.value;
  }

  public int hashCode() {
    return hashCode(value);
  }

  public String toString() {
    return toString(value);
  }

  private static final Short[] SMALL = new Short[256];

  static {
    for (int i = 0; i < SMALL.length; i++) SMALL[i] = new Short((short) (i - 128));
  }

  public static Short valueOf(short value) {
    return value >= -128 && value < 128 ? SMALL[value + 128] : new Short(value);
  }

  public static Short valueOf(String text, int radix) {
    return valueOf(parseShort(text, radix));
  }

  public static short parseShort(String text) {
    return parseShort(text, 10);
  }

  public static short parseShort(String text, int radix) {
    return (short) Digits.parse(text, radix, MIN_VALUE, MAX_VALUE);
  }

  public static String toString(short value) {
    return Digits.signed(value, 10);
  }

  public static int hashCode(short value) {
    return value;
  }

  public static int compare(short x, short y) {
    return x - y;
  }

  public static int toUnsignedInt(short value) {
    return value & 0xffff;
  }
}

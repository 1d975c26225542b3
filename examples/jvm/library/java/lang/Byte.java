package java.lang;

public final class Byte extends Number implements Comparable<Byte> {
  public static final Class<Byte> TYPE = Class.primitive('B');
  public static final int BYTES = 1, SIZE = 8 * BYTES;
  public static final byte MIN_VALUE = -128, MAX_VALUE = 127;
  private final byte value;

  public Byte(byte value) {
    this.value = value;
  }

  public Byte(String text) {
    value = parseByte(text);
  }

  public static Byte valueOf(String text) {
    return valueOf(parseByte(text));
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

  public int compareTo(Byte other) {
    return compare(value, other.value);
  }

  public boolean equals(Object other) {
    return other instanceof Byte box && value == box.value;
  }

  public int hashCode() {
    return hashCode(value);
  }

  public String toString() {
    return toString(value);
  }

  private static final Byte[] SMALL = new Byte[256];

  static {
    for (int i = 0; i < SMALL.length; i++) SMALL[i] = new Byte((byte) (i - 128));
  }

  public static Byte valueOf(byte value) {
    return SMALL[value + 128];
  }

  public static Byte valueOf(String text, int radix) {
    return valueOf(parseByte(text, radix));
  }

  public static byte parseByte(String text) {
    return parseByte(text, 10);
  }

  public static byte parseByte(String text, int radix) {
    return (byte) Digits.parse(text, radix, MIN_VALUE, MAX_VALUE);
  }

  public static String toString(byte value) {
    return Digits.signed(value, 10);
  }

  public static int hashCode(byte value) {
    return value;
  }

  public static int compare(byte x, byte y) {
    return x - y;
  }

  public static int toUnsignedInt(byte value) {
    return value & 0xff;
  }

  public static long toUnsignedLong(byte value) {
    return value & 0xff;
  }
}

package java.lang;

public final class Integer extends Number implements Comparable<Integer> {
  public static final Class<Integer> TYPE = Class.primitive('I');
  public static final int BYTES = 4, SIZE = 8 * BYTES;
  public static final int MIN_VALUE = 1 << 31, MAX_VALUE = ~MIN_VALUE;
  private final int value;

  public Integer(int value) {
    this.value = value;
  }

  public Integer(String text) {
    value = parseInt(text);
  }

  public static Integer valueOf(String text) {
    return valueOf(parseInt(text));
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

  public int compareTo(Integer other) {
    return compare(value, other.value);
  }

  public boolean equals(Object other) {
    return other instanceof Integer box && value == box.value;
  }

  public int hashCode() {
    return hashCode(value);
  }

  public String toString() {
    return toString(value);
  }

  private static final Integer[] SMALL = new Integer[256];

  static {
    for (int i = 0; i < SMALL.length; i++) SMALL[i] = new Integer(i - 128);
  }

  public static Integer valueOf(int value) {
    return value >= -128 && value < 128 ? SMALL[value + 128] : new Integer(value);
  }

  public static Integer valueOf(String text, int radix) {
    return valueOf(parseInt(text, radix));
  }

  public static int parseInt(String text) {
    return parseInt(text, 10);
  }

  public static int parseInt(String text, int radix) {
    return (int) Digits.parse(text, radix, MIN_VALUE, MAX_VALUE);
  }

  public static String toString(int value) {
    return Digits.signed(value, 10);
  }

  public static int sum(int x, int y) {
    return x + y;
  }

  public static int min(int x, int y) {
    return Math.min(x, y);
  }

  public static int max(int x, int y) {
    return Math.max(x, y);
  }

  public static int compare(int x, int y) {
    return x < y ? -1 : x > y ? 1 : 0;
  }

  public static int compareUnsigned(int x, int y) {
    return compare(x + MIN_VALUE, y + MIN_VALUE);
  }

  public static int signum(int value) {
    return compare(value, 0);
  }

  public static String toString(int value, int radix) {
    return Digits.signed(value, radix);
  }

  public static String toUnsignedString(int value) {
    return Digits.unsigned(toUnsignedLong(value), 10);
  }

  public static String toUnsignedString(int value, int radix) {
    return Digits.unsigned(toUnsignedLong(value), radix);
  }

  public static String toHexString(int value) {
    return toUnsignedString(value, 16);
  }

  public static String toOctalString(int value) {
    return toUnsignedString(value, 8);
  }

  public static String toBinaryString(int value) {
    return toUnsignedString(value, 2);
  }

  public static int rotateLeft(int value, int distance) {
    return value << distance | value >>> -distance;
  }

  public static int rotateRight(int value, int distance) {
    return rotateLeft(value, -distance);
  }

  public static int lowestOneBit(int value) {
    return value & -value;
  }

  public static int highestOneBit(int value) {
    return value & MIN_VALUE >>> numberOfLeadingZeros(value);
  }

  public static int numberOfTrailingZeros(int value) {
    return bitCount(lowestOneBit(value) - 1);
  }

  public static Integer getInteger(String property) {
    String text = System.getProperty(property);
    try {
      return valueOf(text);
    } catch (NumberFormatException e) {
      return null;
    }
  }

  public static Integer getInteger(String property, int otherwise) {
    Integer found = getInteger(property);
    return found != null ? found : valueOf(otherwise);
  }

  public static int hashCode(int value) {
    return value;
  }

  public static long toUnsignedLong(int value) {
    return value & 0xffffffffL;
  }

  public static int divideUnsigned(int x, int y) {
    return (int) (toUnsignedLong(x) / toUnsignedLong(y));
  }

  public static int remainderUnsigned(int x, int y) {
    return (int) (toUnsignedLong(x) % toUnsignedLong(y));
  }

  public static int bitCount(int value) {
    return Long.bitCount(toUnsignedLong(value));
  }

  public static int numberOfLeadingZeros(int value) {
    return Long.numberOfLeadingZeros(toUnsignedLong(value)) - SIZE;
  }

  public static int reverse(int value) {
    return (int) (Long.reverse(value) >> SIZE);
  }

  public static int reverseBytes(int value) {
    return (int) (Long.reverseBytes(value) >> SIZE);
  }

  public static Integer decode(String text) {
    return (int) Digits.decode(text, MIN_VALUE, MAX_VALUE);
  }

  public static int parseInt(CharSequence text, int start, int end, int radix) {
    return parseInt(text.subSequence(start, end).toString(), radix);
  }

  public static int parseUnsignedInt(String text) {
    return parseUnsignedInt(text, 10);
  }

  public static int parseUnsignedInt(String text, int radix) {
    return (int) Digits.parse(text, radix, 0, toUnsignedLong(-1));
  }
}

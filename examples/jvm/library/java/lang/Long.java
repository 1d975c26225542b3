package java.lang;

public final class Long extends Number implements Comparable<Long> {
  public static final Class<Long> TYPE = Class.primitive('J');
  public static final int BYTES = 8, SIZE = 8 * BYTES;
  public static final long MIN_VALUE = 1L << 63, MAX_VALUE = ~MIN_VALUE;
  private final long value;

  public Long(long value) {
    this.value = value;
  }

  public Long(String text) {
    value = parseLong(text);
  }

  public static Long valueOf(String text) {
    return valueOf(parseLong(text));
  }

  public int intValue() {
    return (int) value;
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

  public int compareTo(Long other) {
    return compare(value, other.value);
  }

  public boolean equals(Object other) {
    return other instanceof Long box && value == box.value;
  }

  public int hashCode() {
    return hashCode(value);
  }

  public String toString() {
    return toString(value);
  }

  private static final Long[] SMALL = new Long[256];

  static {
    for (int i = 0; i < SMALL.length; i++) SMALL[i] = new Long(i - 128);
  }

  public static Long valueOf(long value) {
    return value >= -128 && value < 128 ? SMALL[(int) value + 128] : new Long(value);
  }

  public static Long valueOf(String text, int radix) {
    return valueOf(parseLong(text, radix));
  }

  public static long parseLong(String text) {
    return parseLong(text, 10);
  }

  public static long parseLong(String text, int radix) {
    return Digits.parse(text, radix, MIN_VALUE, MAX_VALUE);
  }

  public static String toString(long value) {
    return Digits.signed(value, 10);
  }

  public static long sum(long x, long y) {
    return x + y;
  }

  public static long min(long x, long y) {
    return Math.min(x, y);
  }

  public static long max(long x, long y) {
    return Math.max(x, y);
  }

  public static int compare(long x, long y) {
    return x < y ? -1 : x > y ? 1 : 0;
  }

  public static int compareUnsigned(long x, long y) {
    return compare(x + MIN_VALUE, y + MIN_VALUE);
  }

  public static int signum(long value) {
    return compare(value, 0);
  }

  public static String toString(long value, int radix) {
    return Digits.signed(value, radix);
  }

  public static String toUnsignedString(long value) {
    return Digits.unsigned(value, 10);
  }

  public static String toUnsignedString(long value, int radix) {
    return Digits.unsigned(value, radix);
  }

  public static String toHexString(long value) {
    return toUnsignedString(value, 16);
  }

  public static String toOctalString(long value) {
    return toUnsignedString(value, 8);
  }

  public static String toBinaryString(long value) {
    return toUnsignedString(value, 2);
  }

  public static long rotateLeft(long value, int distance) {
    return value << distance | value >>> -distance;
  }

  public static long rotateRight(long value, int distance) {
    return rotateLeft(value, -distance);
  }

  public static long lowestOneBit(long value) {
    return value & -value;
  }

  public static long highestOneBit(long value) {
    return value & MIN_VALUE >>> numberOfLeadingZeros(value);
  }

  public static int numberOfTrailingZeros(long value) {
    return bitCount(lowestOneBit(value) - 1);
  }

  public static Long getLong(String property) {
    String text = System.getProperty(property);
    try {
      return valueOf(text);
    } catch (NumberFormatException e) {
      return null;
    }
  }

  public static Long getLong(String property, long otherwise) {
    Long found = getLong(property);
    return found != null ? found : valueOf(otherwise);
  }

  public static int hashCode(long value) {
    return (int) (value ^ value >>> 32);
  }

  public static long divideUnsigned(long x, long y) {
    if (y < 0) return compareUnsigned(x, y) < 0 ? 0 : 1;
    long estimate = (x >>> 1) / y << 1;
    return compareUnsigned(x - estimate * y, y) < 0 ? estimate : estimate + 1;
  }

  public static long remainderUnsigned(long x, long y) {
    return x - divideUnsigned(x, y) * y;
  }

  public static long reverse(long value) {
    return reverseGroups(value, 1);
  }

  public static long reverseBytes(long value) {
    return reverseGroups(value, 8);
  }

  private static long reverseGroups(long value, int bits) {
    long reversed = 0;
    for (int shift = 0; shift < SIZE; shift += bits)
      reversed = reversed << bits | value >>> shift & (1 << bits) - 1;
    return reversed;
  }

  public static Long decode(String text) {
    return Digits.decode(text, MIN_VALUE, MAX_VALUE);
  }

  public static long parseUnsignedLong(String text) {
    return parseUnsignedLong(text, 10);
  }

  public static long parseUnsignedLong(String text, int radix) {
    if (text.length() < 3 || text.startsWith("-")) return Digits.parse(text, radix, 0, MAX_VALUE);
    int last = text.length() - 1;
    long digit = parseLong(text.substring(last), radix);
    return Digits.parse(text.substring(0, last), radix, 0, divideUnsigned(-1 - digit, radix))
            * radix
        + digit;
  }

  public static native int bitCount(long value);

  public static native int numberOfLeadingZeros(long value);
}

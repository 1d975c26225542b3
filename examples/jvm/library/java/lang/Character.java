package java.lang;

import java.io.Serializable;

/** Beyond ASCII, letters and their cases are those of the C library's C.UTF-8 locale. */
public final class Character implements Comparable<Character>, Serializable {
  public static final Class<Character> TYPE = Class.primitive('C');
  public static final char MIN_VALUE = 0, MAX_VALUE = 0xffff;
  public static final int MIN_RADIX = 2, MAX_RADIX = 36, BYTES = 2, SIZE = 16;
  private static final Character[] SMALL = new Character[128];

  static {
    for (char c = 0; c < SMALL.length; c++) SMALL[c] = new Character(c);
  }

  private final char value;

  public Character(char value) {
    this.value = value;
  }

  public static Character valueOf(char c) {
    return c < SMALL.length ? SMALL[c] : new Character(c);
  }

  public char charValue() {
    return value;
  }

  public int compareTo(Character other) {
    return value - other.value;
  }

  public boolean equals(Object other) {
    return other instanceof Character box && value == box.value;
  }

  public int hashCode() {
    return value;
  }

  public String toString() {
    return toString(value);
  }

  public static int compare(char x, char y) {
    return x - y;
  }

  public static int hashCode(char c) {
    return c;
  }

  public static String toString(char c) {
    return String.valueOf(c);
  }

  public static String toString(int point) {
    return new String(toChars(point));
  }

  public static boolean isDigit(int c) {
    return c >= '0' && c <= '9';
  }

  public static boolean isLetter(int c) {
    return c < 128 ? (c | 32) >= 'a' && (c | 32) <= 'z' : isWideLetter(c);
  }

  public static boolean isAlphabetic(int c) {
    return isLetter(c);
  }

  public static boolean isLetterOrDigit(int c) {
    return isLetter(c) || isDigit(c);
  }

  public static boolean isUpperCase(int c) {
    return toLowerCase(c) != c;
  }

  public static boolean isLowerCase(int c) {
    return toUpperCase(c) != c;
  }

  public static boolean isWhitespace(int c) {
    return (c >= '\t' && c <= '\r') || (c >= 0x1c && c <= ' ');
  }

  public static int toUpperCase(int c) {
    return c >= 128 ? wideUpperCase(c) : c >= 'a' && c <= 'z' ? c - 32 : c;
  }

  public static int toLowerCase(int c) {
    return c >= 128 ? wideLowerCase(c) : c >= 'A' && c <= 'Z' ? c + 32 : c;
  }

  public static boolean isDigit(char c) {
    return isDigit((int) c);
  }

  public static boolean isLetter(char c) {
    return isLetter((int) c);
  }

  public static boolean isLetterOrDigit(char c) {
    return isLetterOrDigit((int) c);
  }

  public static boolean isUpperCase(char c) {
    return isUpperCase((int) c);
  }

  public static boolean isLowerCase(char c) {
    return isLowerCase((int) c);
  }

  public static boolean isWhitespace(char c) {
    return isWhitespace((int) c);
  }

  public static char toUpperCase(char c) {
    return (char) toUpperCase((int) c);
  }

  public static char toLowerCase(char c) {
    return (char) toLowerCase((int) c);
  }

  public static int getNumericValue(char c) {
    return digit(c, MAX_RADIX);
  }

  public static int digit(char c, int radix) {
    int digit = isDigit(c) ? c - '0' : c < 128 && isLetter(c) ? toLowerCase(c) - 'a' + 10 : -1;
    return digit < radix ? digit : -1;
  }

  public static char forDigit(int digit, int radix) {
    return (char) (digit < 0 || digit >= radix ? 0 : digit < 10 ? '0' + digit : 'a' + digit - 10);
  }

  public static boolean isHighSurrogate(char c) {
    return c >> 10 == 0xd800 >> 10;
  }

  public static boolean isLowSurrogate(char c) {
    return c >> 10 == 0xdc00 >> 10;
  }

  public static boolean isSurrogate(char c) {
    return isHighSurrogate(c) || isLowSurrogate(c);
  }

  public static int charCount(int point) {
    return point > MAX_VALUE ? 2 : 1;
  }

  public static int toCodePoint(char high, char low) {
    return 0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff);
  }

  public static char[] toChars(int point) {
    if (point <= MAX_VALUE) return new char[] {(char) point};
    return new char[] {(char) (0xd800 | point - 0x10000 >> 10), (char) (0xdc00 | point & 0x3ff)};
  }

  public static boolean isISOControl(char c) {
    return c < ' ' || (c >= 0x7f && c < 0xa0);
  }

  public static boolean isSpaceChar(char c) {
    return c == ' ' || c == 0xa0;
  }

  public static boolean isJavaIdentifierStart(char c) {
    return isLetter(c) || c == '_' || c == '$';
  }

  public static boolean isJavaIdentifierPart(char c) {
    return isJavaIdentifierStart(c) || isDigit(c);
  }

  public static int digit(int c, int radix) {
    return c > MAX_VALUE ? -1 : digit((char) c, radix);
  }

  public static int getNumericValue(int c) {
    return digit(c, MAX_RADIX);
  }

  private static native boolean isWideLetter(int c);

  private static native int wideUpperCase(int c);

  private static native int wideLowerCase(int c);
}

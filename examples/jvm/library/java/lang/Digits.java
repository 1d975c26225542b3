package java.lang;

/** Whole numbers as text. */
final class Digits {
  static String signed(long value, int radix) {
    return spell(value < 0 ? -value : value, radix, value < 0);
  }

  static String unsigned(long value, int radix) {
    return spell(value, radix, false);
  }

  private static String spell(long magnitude, int radix, boolean negative) {
    if (radix < Character.MIN_RADIX || radix > Character.MAX_RADIX) radix = 10;
    char[] chars = new char[radix < 10 ? 65 : 21];
    int start = chars.length;
    do {
      long rest = magnitude < 0 ? Long.divideUnsigned(magnitude, radix) : magnitude / radix;
      int digit = (int) (magnitude - rest * radix);
      chars[--start] = (char) (digit < 10 ? '0' + digit : 'a' - 10 + digit);
      magnitude = rest;
    } while (magnitude != 0);
    if (negative) chars[--start] = '-';
    return new String(chars, start, chars.length - start);
  }

  static long parse(String text, int radix, long min, long max) {
    if (text == null) throw new NumberFormatException("Cannot parse null string");
    boolean negative = text.startsWith("-");
    int start = negative || text.startsWith("+") ? 1 : 0;
    // Summed below zero, where there is room for one more.
    long limit = negative ? min : -max, sum = 0;
    boolean valid = start < text.length();
    for (int i = start; valid && i < text.length(); i++) {
      int digit = Character.digit(text.charAt(i), radix);
      valid = digit >= 0 && sum >= limit / radix && sum * radix >= limit + digit;
      sum = sum * radix - digit;
    }
    if (valid) return negative ? sum : -sum;
    throw new NumberFormatException(
        "For input string: \"" + text + (radix == 10 ? "\"" : "\" under radix " + radix));
  }

  /** Reads a sign, and then 0x, # or 0 as the radix. */
  static long decode(String text, long min, long max) {
    String sign = text.startsWith("-") || text.startsWith("+") ? text.substring(0, 1) : "",
        rest = text.substring(sign.length());
    int prefix = rest.startsWith("0x") || rest.startsWith("0X") ? 2 : rest.startsWith("#") ? 1 : 0;
    return parse(
        sign + rest.substring(prefix), prefix > 0 ? 16 : rest.startsWith("0") ? 8 : 10, min, max);
  }
}

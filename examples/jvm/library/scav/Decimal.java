package scav;

/**
 * The magnitude of a finite number, as the fewest decimal digits that tell it from its neighbours.
 */
public final class Decimal {
  private String digits;
  private int exponent; // The power of ten of the first digit.

  public Decimal(double value, boolean isFloat) {
    String text = shortest(Math.abs(value), isFloat);
    int e = text.indexOf('e');
    digits = text.charAt(0) + text.substring(2, e);
    exponent = Integer.parseInt(text.substring(e + 1));
  }

  public int exponent() {
    return exponent;
  }

  /** Rounds half up to a number of significant digits. */
  public Decimal round(int count) {
    if (count >= digits.length()) return this;
    long kept = count > 0 ? Long.parseLong(digits.substring(0, count)) : 0;
    if (count >= 0 && digits.charAt(count) >= '5') kept++;
    String rounded = Long.toString(kept);
    exponent = kept == 0 ? 0 : exponent + rounded.length() - count;
    digits = rounded;
    return this;
  }

  public String plain(int decimals) {
    return spell(exponent, decimals);
  }

  public String mantissa(int decimals) {
    return spell(0, decimals);
  }

  private String spell(int first, int decimals) {
    StringBuilder text = new StringBuilder();
    for (int power = Math.max(first, 0); power >= -decimals; power--) {
      if (power == -1) text.append('.');
      int index = first - power;
      text.append(index >= 0 && index < digits.length() ? digits.charAt(index) : '0');
    }
    return text.toString();
  }

  public static String toString(double value, boolean isFloat) {
    if (Double.isNaN(value)) return "NaN";
    String sign = Double.compare(value, 0) < 0 ? "-" : "";
    if (Double.isInfinite(value)) return sign + "Infinity";
    Decimal number = new Decimal(value, isFloat);
    int decimals = number.digits.length() - (number.digits.endsWith("0") ? 2 : 1);
    if (number.exponent >= -3 && number.exponent < 7)
      return sign + number.plain(Math.max(1, decimals - number.exponent));
    return sign + number.mantissa(Math.max(1, decimals)) + "E" + number.exponent;
  }

  public static double parse(String given, boolean isFloat) {
    String text = given.trim();
    if (text.isEmpty()) throw new NumberFormatException("empty String");
    String unsigned = text.startsWith("-") || text.startsWith("+") ? text.substring(1) : text;
    if (unsigned.equals("NaN")) return Double.NaN;
    if (unsigned.equals("Infinity"))
      return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    boolean suffixed = "dDfF".indexOf(text.charAt(text.length() - 1)) >= 0;
    boolean numeric =
        !unsigned.isEmpty() && (Character.isDigit(unsigned.charAt(0)) || unsigned.charAt(0) == '.');
    double value =
        numeric
            ? convert(suffixed ? text.substring(0, text.length() - 1) : text, isFloat)
            : Double.NaN;
    if (Double.isNaN(value)) throw new NumberFormatException("For input string: \"" + text + "\"");
    return value;
  }

  /** As C's %e, with at least two digits. */
  private static native String shortest(double magnitude, boolean isFloat);

  /** NaN unless all the text is a number. */
  private static native double convert(String text, boolean isFloat);
}

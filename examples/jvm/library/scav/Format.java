package scav;

import java.util.IllegalFormatException;

/** One specifier of printf, in the root locale. */
public final class Format {
  private final String format;
  private int position;
  private String flags;
  private int width, precision;

  private Format(String format) {
    this.format = format;
  }

  public static String apply(String format, Object[] arguments) {
    return new Format(format).run(arguments != null ? arguments : new Object[1]);
  }

  private String run(Object[] arguments) {
    StringBuilder text = new StringBuilder();
    int next = 0;
    for (int start; (start = format.indexOf('%', position)) >= 0; ) {
      text.append(format, position, start);
      position = start + 1;
      int index = number() - 1;
      if (!skip('$')) {
        index = -1;
        position = start + 1;
      }
      int flagsStart = position;
      while (position < format.length() && "-#+ 0,(".indexOf(format.charAt(position)) >= 0)
        position++;
      flags = format.substring(flagsStart, position);
      width = number();
      precision = skip('.') ? number() : -1;
      if (position == format.length())
        throw new IllegalFormatException("The format ends within a specifier: " + format);
      char conversion = format.charAt(position++);
      if (conversion == 'n' || conversion == '%') {
        text.append(pad(conversion == 'n' ? "\n" : "%"));
        continue;
      }
      if (index < 0) index = next++;
      if (index >= arguments.length)
        throw new IllegalFormatException(
            "Format specifier '" + format.substring(start, position) + "'");
      String converted = pad(convert(Character.toLowerCase(conversion), arguments[index]));
      text.append(Character.isUpperCase(conversion) ? converted.toUpperCase() : converted);
    }
    return text.append(format, position, format.length()).toString();
  }

  private boolean skip(char c) {
    if (position == format.length() || format.charAt(position) != c) return false;
    position++;
    return true;
  }

  private int number() {
    int start = position;
    while (position < format.length() && Character.isDigit(format.charAt(position))) position++;
    return position == start ? -1 : Integer.parseInt(format.substring(start, position));
  }

  private boolean has(char flag) {
    return flags.indexOf(flag) >= 0;
  }

  private String pad(String text) {
    String spaces = " ".repeat(Math.max(0, width - text.length()));
    return has('-') ? text + spaces : spaces + text;
  }

  private String cut(String text) {
    return precision >= 0 && precision < text.length() ? text.substring(0, precision) : text;
  }

  private String convert(char conversion, Object value) {
    if (conversion == 'b')
      return cut(String.valueOf(value instanceof Boolean ? value : value != null));
    if (conversion == 's' || value == null) return cut(String.valueOf(value));
    if (conversion == 'h') return cut(Integer.toHexString(value.hashCode()));
    int bits =
        value instanceof Long
            ? 64
            : value instanceof Integer
                ? 32
                : value instanceof Short ? 16 : value instanceof Byte ? 8 : 0;
    if (conversion == 'c' && value instanceof Character) return value.toString();
    if (bits > 0 && "cdox".indexOf(conversion) >= 0)
      return whole(conversion, ((Number) value).longValue(), bits);
    if ((value instanceof Double || value instanceof Float) && "efg".indexOf(conversion) >= 0)
      return real(conversion, ((Number) value).doubleValue());
    throw new IllegalFormatException(conversion + " != " + value.getClass().getName());
  }

  private String whole(char conversion, long value, int bits) {
    if (conversion == 'c') return Character.toString((int) value);
    if (conversion == 'd') return signed(value < 0, Long.toUnsignedString(Math.abs(value)));
    String prefix = !has('#') ? "" : conversion == 'x' ? "0x" : "0";
    return fill(
        prefix, Long.toUnsignedString(value & -1L >>> 64 - bits, conversion == 'x' ? 16 : 8), "");
  }

  private String real(char conversion, double value) {
    if (!Double.isFinite(value)) return (value > 0 && has('+') ? "+" : "") + value;
    boolean negative = Double.compare(value, 0) < 0;
    Decimal number = new Decimal(value, false);
    int decimals = precision < 0 ? 6 : precision;
    if (conversion == 'f')
      return signed(negative, number.round(number.exponent() + 1 + decimals).plain(decimals));
    if (conversion == 'g') decimals = Math.max(decimals, 1) - 1;
    int exponent = number.round(1 + decimals).exponent();
    if (conversion == 'g' && exponent >= -4 && exponent <= decimals)
      return signed(negative, number.plain(decimals - exponent));
    return signed(
        negative,
        number.mantissa(decimals)
            + (exponent < 0 ? "e-" : "e+")
            + (Math.abs(exponent) < 10 ? "0" : "")
            + Math.abs(exponent));
  }

  private String signed(boolean negative, String magnitude) {
    StringBuilder digits = new StringBuilder(magnitude);
    int point = magnitude.indexOf('.');
    for (int at = (point < 0 ? magnitude.length() : point) - 3; has(',') && at > 0; at -= 3)
      digits.insert(at, ',');
    if (negative && has('(')) return fill("(", digits.toString(), ")");
    return fill(negative ? "-" : has('+') ? "+" : has(' ') ? " " : "", digits.toString(), "");
  }

  private String fill(String prefix, String digits, String suffix) {
    int zeroes = has('0') ? width - prefix.length() - digits.length() - suffix.length() : 0;
    return prefix + "0".repeat(Math.max(0, zeroes)) + digits + suffix;
  }
}

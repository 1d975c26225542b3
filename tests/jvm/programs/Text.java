import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Random;
import java.util.StringTokenizer;

/** Strings, their builders, numbers as text, and printf. */
public class Text {
  static void strings() {
    String text = "  The quick brown fox  ".trim();
    Check.show(
        text.hashCode(),
        text.indexOf("quick"),
        text.lastIndexOf('o'),
        text.substring(4, 9),
        text.toUpperCase(),
        text.replace('o', '0'),
        text.replace("o", "oo"),
        "ab".replace("", "-"));
    Check.show(
        text.compareTo("The"),
        text.equalsIgnoreCase("THE QUICK BROWN FOX"),
        text.startsWith("The"),
        text.endsWith("x"),
        text.contains("cat"),
        "ab".repeat(3),
        String.join("/", "a", "b"),
        " \t".isBlank());
    for (String pattern : new String[] {",", ",\\s*", "[ ,]+", "", "\\.", "[^a-c]"})
      Check.show(
          Arrays.toString(",a, b.c,,".split(pattern)), Arrays.toString("a,b,c,".split(pattern, 2)));
    Check.show(
        "a12b3".replaceAll("\\d+", "#"),
        "x_1".matches("\\w*"),
        "x-1".matches("\\w*"),
        new StringTokenizer(" a bc  d").countTokens());
    String wide = "\u00e9\u4e16\ud83d\ude00\0";
    Check.show(
        wide.length(),
        wide.codePointAt(2),
        Arrays.toString(wide.getBytes(StandardCharsets.UTF_8)),
        Arrays.toString(wide.getBytes(StandardCharsets.ISO_8859_1)));
    Check.show(
        new String(wide.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8).equals(wide),
        wide.toUpperCase(),
        new StringBuilder(wide).reverse());
    Check.failsWith(() -> text.charAt(99));
    Check.fails(() -> text.substring(5, 2));
    StringBuilder builder =
        new StringBuilder("abc")
            .append(1)
            .append(2L)
            .append('c')
            .append(1.5f)
            .append(new char[] {'x'})
            .append((Object) null);
    builder.insert(0, true).deleteCharAt(1).delete(3, 5).replace(0, 1, "long").setCharAt(2, '_');
    StringBuffer buffer = new StringBuffer().append(builder).append(2.5).insert(1, 'i').reverse();
    builder.setLength(5);
    Check.show(
        builder,
        buffer,
        buffer.length(),
        buffer.indexOf("5"),
        Character.isLetter('\u00e9'),
        Character.digit('f', 16),
        Character.toUpperCase('q'));
  }

  static void numbers() {
    for (double value :
        new double[] {
          0,
          -0.0,
          1,
          100,
          0.001,
          0.0001234,
          1234567.125,
          1e7,
          1.0 / 3,
          1e-300,
          Double.MAX_VALUE,
          Double.MIN_VALUE,
          Double.NaN,
          Double.NEGATIVE_INFINITY
        }) Check.show(value, (float) value, Double.parseDouble(Double.toString(value)) == value);
    Random random = new Random(1);
    for (int i = Check.size(300, 3); i > 0; i--) {
      double value = random.nextGaussian() * Math.pow(10, random.nextInt(9) - 4);
      Check.show(
          random.nextDouble(),
          random.nextFloat(),
          String.format("%.3f %10.2e %g %,.0f", value, value, value, value));
    }
    Check.show(
        Long.MIN_VALUE,
        Integer.toHexString(-1),
        Long.toBinaryString(-2),
        Integer.toString(-255, 36),
        Long.toUnsignedString(-1),
        Long.parseLong("-9223372036854775808"),
        Integer.parseInt("+7f", 16));
    Check.show(
        Double.parseDouble(" 1e3d "),
        Float.parseFloat(".5"),
        Integer.valueOf(127) == Integer.valueOf(127),
        Short.parseShort("-5"),
        Boolean.parseBoolean("TRUE"),
        Long.valueOf(1).equals(1));
    for (String bad : new String[] {"", "-", "1 ", "2147483648", "1x"})
      Check.fails(() -> Integer.parseInt(bad));
    for (String bad : new String[] {"", "inf", "1e", "1,5"})
      Check.fails(() -> Double.parseDouble(bad));
    System.out.printf(
        "%5d|%-5d|%05d|%+d|%,d|%(d|%x|%#X|%o|%08x%n",
        1, 2, -3, 4, -1234567L, -5, -1, 255, 8, (byte) -1);
    System.out.printf(
        "%s|%8s|%-8S|%.2s|%c|%b|%%|%2$s|%d%n", null, "right", "left", "cut", 'c', null, null);
    System.out.printf(
        "%f|%.0f|%.1f|%.2f|%8.3f|%08.2f|%e|%.2f|%f%n",
        0.1f, 0.5, 0.25, 9.999, Math.PI, -1.5, 0.0, 1e-9, Double.NaN);
    try {
      String.format("%d", "text");
    } catch (java.util.IllegalFormatException e) {
      Check.show(e.getMessage());
    }
    try {
      String.format("%s %s", 1);
    } catch (java.util.IllegalFormatException e) {
      Check.show(e.getMessage());
    }
  }

  public static void main(String[] args) {
    strings();
    numbers();
  }
}

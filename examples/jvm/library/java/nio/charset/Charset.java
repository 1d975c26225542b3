package java.nio.charset;

import java.util.Arrays;

/** UTF-8, or one byte for each character up to a highest. */
public final class Charset {
  static final int UNICODE = 0x10ffff;
  private static final char REPLACEMENT = 0xfffd;
  private final String name;
  private final int highest;

  Charset(String name, int highest) {
    this.name = name;
    this.highest = highest;
  }

  public static Charset defaultCharset() {
    return StandardCharsets.UTF_8;
  }

  public static Charset forName(String name) {
    for (Charset known :
        new Charset[] {
          StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII
        }) if (known.name.replace("-", "").equalsIgnoreCase(name.replace("-", ""))) return known;
    throw new IllegalArgumentException("Unsupported charset: " + name);
  }

  public String name() {
    return name;
  }

  public String toString() {
    return name;
  }

  /** For java.lang.String. */
  public byte[] toBytes(String text) {
    byte[] bytes = new byte[text.length() * (highest == UNICODE ? 3 : 1)];
    int count = 0;
    for (int i = 0; i < text.length(); i++) {
      int point = text.charAt(i);
      if (point >= 0x80) {
        point = text.codePointAt(i);
        i += Character.charCount(point) - 1;
        if (point > highest || (point >= 0xd800 && point <= 0xdfff)) point = '?';
      }
      int following =
          point < 0x80 || highest != UNICODE ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
      bytes[count++] =
          (byte) (following == 0 ? point : 0xff80 >> following | point >> 6 * following);
      while (following-- > 0) bytes[count++] = (byte) (0x80 | point >> 6 * following & 0x3f);
    }
    return Arrays.copyOf(bytes, count);
  }

  /** For java.lang.String. */
  public char[] toChars(byte[] bytes, int start, int end) {
    char[] chars = new char[end - start];
    int count = 0;
    while (start < end) {
      int point = bytes[start++] & 0xff;
      if (point < 0x80 || highest != UNICODE) {
        chars[count++] = point > highest ? REPLACEMENT : (char) point;
        continue;
      }
      int following = point < 0xc2 || point > 0xf4 ? -1 : point < 0xe0 ? 1 : point < 0xf0 ? 2 : 3;
      point &= 0x3f >> following;
      for (; following > 0 && start < end && (bytes[start] & 0xc0) == 0x80; following--)
        point = point << 6 | bytes[start++] & 0x3f;
      for (char c : Character.toChars(following != 0 || point > UNICODE ? REPLACEMENT : point))
        chars[count++] = c;
    }
    return count == chars.length ? chars : Arrays.copyOf(chars, count);
  }
}

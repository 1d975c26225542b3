package java.lang;

import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.StringJoiner;
import scav.Format;
import scav.SimplePattern;

public final class String implements CharSequence, Comparable<String>, Serializable {
  public static final Comparator<String> CASE_INSENSITIVE_ORDER = new IgnoringCase();
  final char[] chars;
  private int hash;

  public String() {
    this("");
  }

  public String(String other) {
    chars = other.chars;
  }

  public String(char[] chars) {
    this.chars = chars.clone();
  }

  public String(char[] chars, int start, int count) {
    checkRange(start, start + count, chars.length);
    this.chars = new char[count];
    System.arraycopy(chars, start, this.chars, 0, count);
  }

  public String(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  public String(byte[] bytes, int start, int count) {
    this(bytes, start, count, StandardCharsets.UTF_8);
  }

  public String(byte[] bytes, Charset charset) {
    this(bytes, 0, bytes.length, charset);
  }

  public String(byte[] bytes, String charset) {
    this(bytes, Charset.forName(charset));
  }

  public String(byte[] bytes, int start, int count, Charset charset) {
    checkRange(start, start + count, bytes.length);
    chars = charset.toChars(bytes, start, start + count);
  }

  public String(byte[] bytes, int start, int count, String charset) {
    this(bytes, start, count, Charset.forName(charset));
  }

  public String(StringBuilder builder) {
    this(builder.toString());
  }

  public String(StringBuffer buffer) {
    this(buffer.toString());
  }

  static void checkRange(int start, int end, int length) {
    if (start < 0 || start > end || end > length)
      throw new StringIndexOutOfBoundsException(
          "begin " + start + ", end " + end + ", length " + length);
  }

  public int length() {
    return chars.length;
  }

  public boolean isEmpty() {
    return chars.length == 0;
  }

  public boolean isBlank() {
    return strip().isEmpty();
  }

  public char charAt(int index) {
    if (index < 0 || index >= chars.length) throw new StringIndexOutOfBoundsException(index);
    return chars[index];
  }

  public int codePointAt(int index) {
    char c = charAt(index);
    boolean pair =
        Character.isHighSurrogate(c)
            && index + 1 < chars.length
            && Character.isLowSurrogate(chars[index + 1]);
    return pair ? Character.toCodePoint(c, chars[index + 1]) : c;
  }

  public int codePointCount(int start, int end) {
    int count = 0;
    for (int i = start; i < end; i += Character.charCount(codePointAt(i))) count++;
    return count;
  }

  public char[] toCharArray() {
    return chars.clone();
  }

  public void getChars(int start, int end, char[] to, int toStart) {
    checkRange(start, end, chars.length);
    System.arraycopy(chars, start, to, toStart, end - start);
  }

  public byte[] getBytes() {
    return getBytes(StandardCharsets.UTF_8);
  }

  public byte[] getBytes(String charset) {
    return getBytes(Charset.forName(charset));
  }

  public byte[] getBytes(Charset charset) {
    return charset.toBytes(this);
  }

  public boolean equals(Object other) {
    return this == other
        || (other instanceof String text
            && text.chars.length == chars.length
            && compareTo(text) == 0);
  }

  public boolean contentEquals(CharSequence other) {
    return equals(other.toString());
  }

  public boolean equalsIgnoreCase(String other) {
    return other != null && compareToIgnoreCase(other) == 0;
  }

  public int compareToIgnoreCase(String other) {
    return toLowerCase().compareTo(other.toLowerCase());
  }

  public int compareTo(String other) {
    char[] a = chars, b = other.chars;
    int common = a.length < b.length ? a.length : b.length;
    for (int i = 0; i < common; i++) if (a[i] != b[i]) return a[i] - b[i];
    return a.length - b.length;
  }

  public int hashCode() {
    int sum = hash;
    if (sum != 0) return sum;
    for (char c : chars) sum = 31 * sum + c;
    return hash = sum;
  }

  public boolean regionMatches(int start, String other, int otherStart, int count) {
    if (start < 0
        || otherStart < 0
        || start > chars.length - count
        || otherStart > other.chars.length - count) return false;
    for (int i = 0; i < count; i++)
      if (chars[start + i] != other.chars[otherStart + i]) return false;
    return true;
  }

  public boolean startsWith(String prefix) {
    return startsWith(prefix, 0);
  }

  public boolean startsWith(String prefix, int start) {
    return regionMatches(start, prefix, 0, prefix.chars.length);
  }

  public boolean endsWith(String suffix) {
    return startsWith(suffix, chars.length - suffix.chars.length);
  }

  public boolean contains(CharSequence part) {
    return indexOf(part.toString()) >= 0;
  }

  public int indexOf(int c) {
    return indexOf(c, 0);
  }

  public int indexOf(int c, int from) {
    if (c > Character.MAX_VALUE) return indexOf(Character.toString(c), from);
    for (int i = Math.max(from, 0); i < chars.length; i++) if (chars[i] == c) return i;
    return -1;
  }

  public int indexOf(String part) {
    return indexOf(part, 0);
  }

  public int indexOf(String part, int from) {
    for (int i = Math.min(Math.max(from, 0), chars.length);
        i <= chars.length - part.chars.length;
        i++) if (startsWith(part, i)) return i;
    return -1;
  }

  public int lastIndexOf(int c) {
    return lastIndexOf(c, chars.length);
  }

  public int lastIndexOf(int c, int from) {
    return lastIndexOf(Character.toString(c), from);
  }

  public int lastIndexOf(String part) {
    return lastIndexOf(part, chars.length);
  }

  public int lastIndexOf(String part, int from) {
    for (int i = Math.min(from, chars.length); i >= 0; i--) if (startsWith(part, i)) return i;
    return -1;
  }

  public String substring(int start) {
    return substring(start, chars.length);
  }

  public String substring(int start, int end) {
    return start == 0 && end == chars.length ? this : new String(chars, start, end - start);
  }

  public CharSequence subSequence(int start, int end) {
    return substring(start, end);
  }

  public String concat(String other) {
    return other.isEmpty() ? this : this + other;
  }

  public String repeat(int count) {
    if (count < 0) throw new IllegalArgumentException("count is negative: " + count);
    StringBuilder text = new StringBuilder(Math.multiplyExact(chars.length, count));
    for (int i = 0; i < count; i++) text.append(this);
    return text.toString();
  }

  public String replace(char from, char to) {
    if (indexOf(from) < 0) return this;
    String copy = new String(chars);
    for (int i = 0; i < chars.length; i++) if (chars[i] == from) copy.chars[i] = to;
    return copy;
  }

  public String replace(CharSequence from, CharSequence to) {
    String target = from.toString();
    StringBuilder text = new StringBuilder();
    for (int i = 0; i <= chars.length; ) {
      boolean found = startsWith(target, i);
      if (found) text.append(to);
      if (found && !target.isEmpty()) i += target.length();
      else if (i++ < chars.length) text.append(chars[i - 1]);
    }
    return text.toString();
  }

  public String toLowerCase() {
    return withCase(false);
  }

  public String toUpperCase() {
    return withCase(true);
  }

  public String toLowerCase(Locale locale) {
    return toLowerCase();
  }

  public String toUpperCase(Locale locale) {
    return toUpperCase();
  }

  private String withCase(boolean upper) {
    String copy = new String(chars);
    for (int i = 0; i < chars.length; i++)
      copy.chars[i] = upper ? Character.toUpperCase(chars[i]) : Character.toLowerCase(chars[i]);
    return equals(copy) ? this : copy;
  }

  public String trim() {
    int start = 0, end = chars.length;
    while (start < end && chars[start] <= ' ') start++;
    while (start < end && chars[end - 1] <= ' ') end--;
    return substring(start, end);
  }

  public String strip() {
    return stripLeading().stripTrailing();
  }

  public String stripLeading() {
    int start = 0;
    while (start < chars.length && Character.isWhitespace(chars[start])) start++;
    return substring(start);
  }

  public String stripTrailing() {
    int end = chars.length;
    while (end > 0 && Character.isWhitespace(chars[end - 1])) end--;
    return substring(0, end);
  }

  public boolean contentEquals(StringBuffer other) {
    return equals(other.toString());
  }

  public boolean regionMatches(
      boolean ignoreCase, int start, String other, int otherStart, int count) {
    return ignoreCase
        ? toLowerCase().regionMatches(start, other.toLowerCase(), otherStart, count)
        : regionMatches(start, other, otherStart, count);
  }

  public String replaceFirst(String pattern, String replacement) {
    return new SimplePattern(pattern).replace(this, replacement, 1);
  }

  public static String copyValueOf(char[] chars, int start, int count) {
    return new String(chars, start, count);
  }

  public String[] split(String pattern) {
    return split(pattern, 0);
  }

  public String[] split(String pattern, int limit) {
    return new SimplePattern(pattern).split(this, limit);
  }

  public boolean matches(String pattern) {
    return new SimplePattern(pattern).matches(this);
  }

  public String replaceAll(String pattern, String replacement) {
    return new SimplePattern(pattern).replace(this, replacement, Integer.MAX_VALUE - 1);
  }

  public String formatted(Object... arguments) {
    return format(this, arguments);
  }

  public String toString() {
    return this;
  }

  public native String intern();

  public static String format(String format, Object... arguments) {
    return Format.apply(format, arguments);
  }

  public static String format(Locale locale, String format, Object... arguments) {
    return format(format, arguments);
  }

  public static String join(CharSequence separator, CharSequence... parts) {
    return join(separator, Arrays.asList(parts));
  }

  public static String join(CharSequence separator, Iterable<? extends CharSequence> parts) {
    StringJoiner text = new StringJoiner(separator);
    for (CharSequence part : parts) text.add(part);
    return text.toString();
  }

  public static String valueOf(Object value) {
    return value == null ? "null" : value.toString();
  }

  public static String valueOf(char[] chars) {
    return new String(chars);
  }

  public static String valueOf(char[] chars, int start, int count) {
    return new String(chars, start, count);
  }

  public static String copyValueOf(char[] chars) {
    return new String(chars);
  }

  public static String valueOf(char value) {
    return new String(new char[] {value});
  }

  public static String valueOf(boolean value) {
    return Boolean.toString(value);
  }

  public static String valueOf(int value) {
    return Digits.signed(value, 10);
  }

  public static String valueOf(long value) {
    return Digits.signed(value, 10);
  }

  public static String valueOf(float value) {
    return Float.toString(value);
  }

  public static String valueOf(double value) {
    return Double.toString(value);
  }

  private static final class IgnoringCase implements Comparator<String> {
    public int compare(String x, String y) {
      return x.compareToIgnoreCase(y);
    }
  }
}

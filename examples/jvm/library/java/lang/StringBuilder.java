package java.lang;

import java.io.Serializable;
import java.util.Arrays;

public final class StringBuilder
    implements CharSequence, Appendable, Comparable<StringBuilder>, Serializable {
  private char[] chars;
  private int length;

  public StringBuilder() {
    chars = new char[16];
  }

  public StringBuilder(int capacity) {
    chars = new char[capacity];
  }

  public StringBuilder(String text) {
    this(text.length() + 16);
    append(text);
  }

  public StringBuilder(CharSequence text) {
    this(text.toString());
  }

  public int length() {
    return length;
  }

  public int capacity() {
    return chars.length;
  }

  public void ensureCapacity(int capacity) {
    if (capacity > chars.length)
      chars = Arrays.copyOf(chars, Math.max(capacity, 2 * chars.length + 2));
  }

  public void trimToSize() {
    chars = Arrays.copyOf(chars, length);
  }

  public void setLength(int newLength) {
    if (newLength < 0) throw new StringIndexOutOfBoundsException(newLength);
    while (length < newLength) append('\0');
    length = newLength;
  }

  private int checked(int index) {
    if (index < 0 || index >= length)
      throw new StringIndexOutOfBoundsException("index " + index + ", length " + length);
    return index;
  }

  public char charAt(int index) {
    return chars[checked(index)];
  }

  public void setCharAt(int index, char c) {
    chars[checked(index)] = c;
  }

  public StringBuilder append(char c) {
    if (length == chars.length) ensureCapacity(length + 1);
    chars[length++] = c;
    return this;
  }

  public StringBuilder append(char[] more, int start, int count) {
    if (count > chars.length - length) ensureCapacity(length + count);
    System.arraycopy(more, start, chars, length, count);
    length += count;
    return this;
  }

  public StringBuilder append(char[] more) {
    return append(more, 0, more.length);
  }

  public StringBuilder append(String text) {
    return text == null ? append("null") : append(text.chars, 0, text.chars.length);
  }

  public StringBuilder append(CharSequence text, int start, int end) {
    return append(String.valueOf(text).substring(start, end));
  }

  public StringBuilder appendCodePoint(int point) {
    return append(Character.toChars(point));
  }

  public StringBuilder append(Object value) {
    return append(String.valueOf(value));
  }

  public StringBuilder append(CharSequence value) {
    return append(String.valueOf(value));
  }

  public StringBuilder append(StringBuffer value) {
    return append(String.valueOf(value));
  }

  public StringBuilder append(boolean value) {
    return append(String.valueOf(value));
  }

  public StringBuilder append(int value) {
    return append(String.valueOf(value));
  }

  public StringBuilder append(long value) {
    return append(String.valueOf(value));
  }

  public StringBuilder append(float value) {
    return append(String.valueOf(value));
  }

  public StringBuilder append(double value) {
    return append(String.valueOf(value));
  }

  public StringBuilder insert(int index, Object value) {
    return insert(index, String.valueOf(value));
  }

  public StringBuilder insert(int index, CharSequence value) {
    return insert(index, String.valueOf(value));
  }

  public StringBuilder insert(int index, char[] value) {
    return insert(index, String.valueOf(value));
  }

  public StringBuilder insert(int index, boolean value) {
    return insert(index, String.valueOf(value));
  }

  public StringBuilder insert(int index, char value) {
    return insert(index, String.valueOf(value));
  }

  public StringBuilder insert(int index, int value) {
    return insert(index, String.valueOf(value));
  }

  public StringBuilder insert(int index, long value) {
    return insert(index, String.valueOf(value));
  }

  public StringBuilder insert(int index, float value) {
    return insert(index, String.valueOf(value));
  }

  public StringBuilder insert(int index, double value) {
    return insert(index, String.valueOf(value));
  }

  public StringBuilder insert(int index, String text) {
    return replace(index, index, String.valueOf(text));
  }

  public StringBuilder delete(int start, int end) {
    return replace(start, end, "");
  }

  public StringBuilder deleteCharAt(int index) {
    return delete(checked(index), index + 1);
  }

  public StringBuilder replace(int start, int end, String text) {
    end = Math.min(end, length);
    String.checkRange(start, end, length);
    int growth = text.length() - (end - start);
    ensureCapacity(length + growth);
    System.arraycopy(chars, end, chars, end + growth, length - end);
    text.getChars(0, text.length(), chars, start);
    length += growth;
    return this;
  }

  public StringBuilder reverse() {
    for (int i = 0; i < length / 2; i++) swap(i, length - 1 - i);
    for (int i = 0; i + 1 < length; i++)
      if (Character.isLowSurrogate(chars[i]) && Character.isHighSurrogate(chars[i + 1]))
        swap(i, ++i);
    return this;
  }

  private void swap(int i, int j) {
    char kept = chars[i];
    chars[i] = chars[j];
    chars[j] = kept;
  }

  public int indexOf(String part) {
    return toString().indexOf(part);
  }

  public int indexOf(String part, int from) {
    return toString().indexOf(part, from);
  }

  public int lastIndexOf(String part) {
    return toString().lastIndexOf(part);
  }

  public void getChars(int start, int end, char[] to, int toStart) {
    substring(start, end).getChars(0, end - start, to, toStart);
  }

  public String substring(int start) {
    return substring(start, length);
  }

  public String substring(int start, int end) {
    String.checkRange(start, end, length);
    return new String(chars, start, end - start);
  }

  public CharSequence subSequence(int start, int end) {
    return substring(start, end);
  }

  public int compareTo(StringBuilder other) {
    return toString().compareTo(other.toString());
  }

  public String toString() {
    return new String(chars, 0, length);
  }

  public int lastIndexOf(String part, int from) {
    return toString().lastIndexOf(part, from);
  }

  public int codePointAt(int index) {
    return substring(checked(index), Math.min(index + 2, length)).codePointAt(0);
  }
}

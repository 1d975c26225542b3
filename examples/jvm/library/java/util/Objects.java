package java.util;

import java.util.function.Supplier;

public final class Objects {
  private Objects() {}

  public static boolean equals(Object x, Object y) {
    return x == y || (x != null && x.equals(y));
  }

  public static boolean deepEquals(Object x, Object y) {
    return Arrays.deepEquals(new Object[] {x}, new Object[] {y});
  }

  public static int hashCode(Object value) {
    return value == null ? 0 : value.hashCode();
  }

  public static int hash(Object... values) {
    return Arrays.hashCode(values);
  }

  public static String toString(Object value) {
    return String.valueOf(value);
  }

  public static String toString(Object value, String ifNull) {
    return value == null ? ifNull : value.toString();
  }

  public static <T> int compare(T x, T y, Comparator<? super T> order) {
    return x == y ? 0 : order.compare(x, y);
  }

  public static boolean isNull(Object value) {
    return value == null;
  }

  public static boolean nonNull(Object value) {
    return value != null;
  }

  public static <T> T requireNonNull(T value) {
    if (value == null) throw new NullPointerException();
    return value;
  }

  public static <T> T requireNonNull(T value, String message) {
    if (value == null) throw new NullPointerException(message);
    return value;
  }

  public static <T> T requireNonNull(T value, Supplier<String> message) {
    if (value == null) throw new NullPointerException(message.get());
    return value;
  }

  public static <T> T requireNonNullElse(T value, T otherwise) {
    return value != null ? value : requireNonNull(otherwise);
  }

  public static int checkIndex(int index, int length) {
    if (index < 0 || index >= length)
      throw new IndexOutOfBoundsException("Index " + index + " out of bounds for length " + length);
    return index;
  }

  public static int checkFromToIndex(int from, int to, int length) {
    if (from < 0 || from > to || to > length)
      throw new IndexOutOfBoundsException(
          "Range [" + from + ", " + to + ") out of bounds for length " + length);
    return from;
  }

  public static int checkFromIndexSize(int from, int size, int length) {
    return checkFromToIndex(from, from + size, length);
  }

  public static <T> T requireNonNullElseGet(T value, Supplier<? extends T> otherwise) {
    return value != null ? value : requireNonNull(otherwise.get());
  }
}

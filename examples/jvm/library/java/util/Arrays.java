package java.util;

import java.lang.reflect.Array;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

public final class Arrays {
  private Arrays() {}

  private static void checkRange(int from, int to, int length) {
    if (from > to)
      throw new IllegalArgumentException("fromIndex(" + from + ") > toIndex(" + to + ")");
    if (from < 0 || to > length) throw new ArrayIndexOutOfBoundsException(from < 0 ? from : to);
  }

  /** Fills a new array from an old one, as far as that reaches. */
  private static <A> A copy(Object from, int start, int available, A to, int length) {
    System.arraycopy(from, start, to, 0, Math.min(available, length));
    return to;
  }

  private static int span(int from, int to) {
    if (from > to) throw new IllegalArgumentException(from + " > " + to);
    return to - from;
  }

  private static String join(int length, IntFunction<String> element) {
    StringJoiner text = new StringJoiner(", ", "[", "]");
    for (int i = 0; i < length; i++) text.add(element.apply(i));
    return text.toString();
  }

  /** Binary search, given how the element at an index compares with the key. */
  static int search(int from, int to, IntUnaryOperator compare) {
    while (from < to) {
      int middle = from + to - 1 >>> 1, order = compare.applyAsInt(middle);
      if (order == 0) return middle;
      if (order < 0) from = middle + 1;
      else to = middle;
    }
    return -from - 1;
  }

  public static <T> List<T> asList(T... values) {
    return new View<>(Objects.requireNonNull(values));
  }

  private static final class View<T> extends AbstractList<T> implements RandomAccess {
    private final T[] values;

    View(T[] values) {
      this.values = values;
    }

    public int size() {
      return values.length;
    }

    public T get(int index) {
      return values[index];
    }

    public T set(int index, T value) {
      T old = values[index];
      values[index] = value;
      return old;
    }
  }

  public static <T> T[] copyOf(T[] values, int length) {
    return (T[]) copyOf(values, length, values.getClass());
  }

  public static <T> T[] copyOf(Object[] values, int length, Class<? extends T[]> type) {
    return copy(
        values, 0, values.length, (T[]) Array.newInstance(type.getComponentType(), length), length);
  }

  public static <T> T[] copyOfRange(T[] values, int from, int to) {
    return copy(
        values,
        from,
        values.length - from,
        (T[]) Array.newInstance(values.getClass().getComponentType(), span(from, to)),
        to - from);
  }

  public static <T> void setAll(T[] values, IntFunction<? extends T> generator) {
    for (int i = 0; i < values.length; i++) values[i] = generator.apply(i);
  }

  public static void setAll(int[] values, IntUnaryOperator generator) {
    for (int i = 0; i < values.length; i++) values[i] = generator.applyAsInt(i);
  }

  public static void setAll(long[] values, IntToLongFunction generator) {
    for (int i = 0; i < values.length; i++) values[i] = generator.applyAsLong(i);
  }

  public static void setAll(double[] values, IntToDoubleFunction generator) {
    for (int i = 0; i < values.length; i++) values[i] = generator.applyAsDouble(i);
  }

  public static void sort(Object[] values) {
    sort(values, null);
  }

  public static void sort(Object[] values, int from, int to) {
    sort(values, from, to, null);
  }

  public static <T> void sort(T[] values, Comparator<? super T> order) {
    sort(values, 0, values.length, order);
  }

  public static <T> void sort(T[] values, int from, int to, Comparator<? super T> order) {
    checkRange(from, to, values.length);
    Sorting.sort(values, from, to, order, new Object[(to - from) / 2]);
  }

  public static int binarySearch(Object[] values, Object key) {
    return binarySearch(values, key, null);
  }

  public static <T> int binarySearch(T[] values, T key, Comparator<? super T> order) {
    return search(0, values.length, i -> Sorting.compare(order, values[i], key));
  }

  /** The elements of any array, boxed; null if it is no array. */
  private static Object[] elements(Object array) {
    if (array instanceof Object[] values) return values;
    if (array == null || !array.getClass().isArray()) return null;
    Object[] boxes = new Object[Array.getLength(array)];
    for (int i = 0; i < boxes.length; i++) boxes[i] = Array.get(array, i);
    return boxes;
  }

  public static String deepToString(Object[] values) {
    return values == null
        ? "null"
        : join(
            values.length,
            i ->
                elements(values[i]) == null
                    ? String.valueOf(values[i])
                    : values[i] == values ? "[...]" : deepToString(elements(values[i])));
  }

  public static int deepHashCode(Object[] values) {
    if (values == null) return 0;
    int hash = 1;
    for (Object value : values) {
      Object[] nested = elements(value);
      hash = 31 * hash + (nested == null ? Objects.hashCode(value) : deepHashCode(nested));
    }
    return hash;
  }

  public static boolean deepEquals(Object[] x, Object[] y) {
    if (x == null || y == null || x.length != y.length) return x == y;
    for (int i = 0; i < x.length; i++)
      if (!Objects.equals(x[i], y[i])
          && (elements(x[i]) == null || !deepEquals(elements(x[i]), elements(y[i])))) return false;
    return true;
  }

  public static void fill(Object[] values, Object value) {
    fill(values, 0, values.length, value);
  }

  public static void fill(Object[] values, int from, int to, Object value) {
    checkRange(from, to, values.length);
    for (int i = from; i < to; i++) values[i] = value;
  }

  public static String toString(Object[] values) {
    return values == null ? "null" : join(values.length, i -> String.valueOf(values[i]));
  }

  public static int hashCode(Object[] values) {
    if (values == null) return 0;
    int hash = 1;
    for (Object value : values) hash = 31 * hash + Objects.hashCode(value);
    return hash;
  }

  public static boolean equals(Object[] x, Object[] y) {
    if (x == null || y == null || x.length != y.length) return x == y;
    for (int i = 0; i < x.length; i++) if (!Objects.equals(x[i], y[i])) return false;
    return true;
  }

  public static void fill(boolean[] values, boolean value) {
    fill(values, 0, values.length, value);
  }

  public static void fill(boolean[] values, int from, int to, boolean value) {
    checkRange(from, to, values.length);
    for (int i = from; i < to; i++) values[i] = value;
  }

  public static String toString(boolean[] values) {
    return values == null ? "null" : join(values.length, i -> String.valueOf(values[i]));
  }

  public static int hashCode(boolean[] values) {
    if (values == null) return 0;
    int hash = 1;
    for (boolean value : values) hash = 31 * hash + Boolean.hashCode(value);
    return hash;
  }

  public static boolean equals(boolean[] x, boolean[] y) {
    if (x == null || y == null || x.length != y.length) return x == y;
    for (int i = 0; i < x.length; i++) if (x[i] != y[i]) return false;
    return true;
  }

  public static boolean[] copyOf(boolean[] values, int length) {
    return copy(values, 0, values.length, new boolean[length], length);
  }

  public static boolean[] copyOfRange(boolean[] values, int from, int to) {
    return copy(values, from, values.length - from, new boolean[span(from, to)], to - from);
  }

  public static void fill(byte[] values, byte value) {
    fill(values, 0, values.length, value);
  }

  public static void fill(byte[] values, int from, int to, byte value) {
    checkRange(from, to, values.length);
    for (int i = from; i < to; i++) values[i] = value;
  }

  public static String toString(byte[] values) {
    return values == null ? "null" : join(values.length, i -> String.valueOf(values[i]));
  }

  public static int hashCode(byte[] values) {
    if (values == null) return 0;
    int hash = 1;
    for (byte value : values) hash = 31 * hash + Byte.hashCode(value);
    return hash;
  }

  public static boolean equals(byte[] x, byte[] y) {
    if (x == null || y == null || x.length != y.length) return x == y;
    for (int i = 0; i < x.length; i++) if (x[i] != y[i]) return false;
    return true;
  }

  public static byte[] copyOf(byte[] values, int length) {
    return copy(values, 0, values.length, new byte[length], length);
  }

  public static byte[] copyOfRange(byte[] values, int from, int to) {
    return copy(values, from, values.length - from, new byte[span(from, to)], to - from);
  }

  public static void sort(byte[] values) {
    sort(values, 0, values.length);
  }

  public static void sort(byte[] values, int from, int to) {
    checkRange(from, to, values.length);
    long[] keys = new long[to - from];
    for (int i = 0; i < keys.length; i++) keys[i] = values[from + i];
    sort(keys);
    for (int i = 0; i < keys.length; i++) values[from + i] = (byte) keys[i];
  }

  public static void fill(char[] values, char value) {
    fill(values, 0, values.length, value);
  }

  public static void fill(char[] values, int from, int to, char value) {
    checkRange(from, to, values.length);
    for (int i = from; i < to; i++) values[i] = value;
  }

  public static String toString(char[] values) {
    return values == null ? "null" : join(values.length, i -> String.valueOf(values[i]));
  }

  public static int hashCode(char[] values) {
    if (values == null) return 0;
    int hash = 1;
    for (char value : values) hash = 31 * hash + Character.hashCode(value);
    return hash;
  }

  public static boolean equals(char[] x, char[] y) {
    if (x == null || y == null || x.length != y.length) return x == y;
    for (int i = 0; i < x.length; i++) if (x[i] != y[i]) return false;
    return true;
  }

  public static char[] copyOf(char[] values, int length) {
    return copy(values, 0, values.length, new char[length], length);
  }

  public static char[] copyOfRange(char[] values, int from, int to) {
    return copy(values, from, values.length - from, new char[span(from, to)], to - from);
  }

  public static void sort(char[] values) {
    sort(values, 0, values.length);
  }

  public static void sort(char[] values, int from, int to) {
    checkRange(from, to, values.length);
    long[] keys = new long[to - from];
    for (int i = 0; i < keys.length; i++) keys[i] = values[from + i];
    sort(keys);
    for (int i = 0; i < keys.length; i++) values[from + i] = (char) keys[i];
  }

  public static int binarySearch(char[] values, char key) {
    return binarySearch(values, 0, values.length, key);
  }

  public static int binarySearch(char[] values, int from, int to, char key) {
    return search(from, to, i -> Character.compare(values[i], key));
  }

  public static void fill(short[] values, short value) {
    fill(values, 0, values.length, value);
  }

  public static void fill(short[] values, int from, int to, short value) {
    checkRange(from, to, values.length);
    for (int i = from; i < to; i++) values[i] = value;
  }

  public static String toString(short[] values) {
    return values == null ? "null" : join(values.length, i -> String.valueOf(values[i]));
  }

  public static int hashCode(short[] values) {
    if (values == null) return 0;
    int hash = 1;
    for (short value : values) hash = 31 * hash + Short.hashCode(value);
    return hash;
  }

  public static boolean equals(short[] x, short[] y) {
    if (x == null || y == null || x.length != y.length) return x == y;
    for (int i = 0; i < x.length; i++) if (x[i] != y[i]) return false;
    return true;
  }

  public static short[] copyOf(short[] values, int length) {
    return copy(values, 0, values.length, new short[length], length);
  }

  public static short[] copyOfRange(short[] values, int from, int to) {
    return copy(values, from, values.length - from, new short[span(from, to)], to - from);
  }

  public static void sort(short[] values) {
    sort(values, 0, values.length);
  }

  public static void sort(short[] values, int from, int to) {
    checkRange(from, to, values.length);
    long[] keys = new long[to - from];
    for (int i = 0; i < keys.length; i++) keys[i] = values[from + i];
    sort(keys);
    for (int i = 0; i < keys.length; i++) values[from + i] = (short) keys[i];
  }

  public static void fill(int[] values, int value) {
    fill(values, 0, values.length, value);
  }

  public static void fill(int[] values, int from, int to, int value) {
    checkRange(from, to, values.length);
    for (int i = from; i < to; i++) values[i] = value;
  }

  public static String toString(int[] values) {
    return values == null ? "null" : join(values.length, i -> String.valueOf(values[i]));
  }

  public static int hashCode(int[] values) {
    if (values == null) return 0;
    int hash = 1;
    for (int value : values) hash = 31 * hash + Integer.hashCode(value);
    return hash;
  }

  public static boolean equals(int[] x, int[] y) {
    if (x == null || y == null || x.length != y.length) return x == y;
    for (int i = 0; i < x.length; i++) if (x[i] != y[i]) return false;
    return true;
  }

  public static int[] copyOf(int[] values, int length) {
    return copy(values, 0, values.length, new int[length], length);
  }

  public static int[] copyOfRange(int[] values, int from, int to) {
    return copy(values, from, values.length - from, new int[span(from, to)], to - from);
  }

  public static void sort(int[] values) {
    sort(values, 0, values.length);
  }

  public static void sort(int[] values, int from, int to) {
    checkRange(from, to, values.length);
    long[] keys = new long[to - from];
    for (int i = 0; i < keys.length; i++) keys[i] = values[from + i];
    sort(keys);
    for (int i = 0; i < keys.length; i++) values[from + i] = (int) keys[i];
  }

  public static int binarySearch(int[] values, int key) {
    return binarySearch(values, 0, values.length, key);
  }

  public static int binarySearch(int[] values, int from, int to, int key) {
    return search(from, to, i -> Integer.compare(values[i], key));
  }

  public static void fill(long[] values, long value) {
    fill(values, 0, values.length, value);
  }

  public static void fill(long[] values, int from, int to, long value) {
    checkRange(from, to, values.length);
    for (int i = from; i < to; i++) values[i] = value;
  }

  public static String toString(long[] values) {
    return values == null ? "null" : join(values.length, i -> String.valueOf(values[i]));
  }

  public static int hashCode(long[] values) {
    if (values == null) return 0;
    int hash = 1;
    for (long value : values) hash = 31 * hash + Long.hashCode(value);
    return hash;
  }

  public static boolean equals(long[] x, long[] y) {
    if (x == null || y == null || x.length != y.length) return x == y;
    for (int i = 0; i < x.length; i++) if (x[i] != y[i]) return false;
    return true;
  }

  public static long[] copyOf(long[] values, int length) {
    return copy(values, 0, values.length, new long[length], length);
  }

  public static long[] copyOfRange(long[] values, int from, int to) {
    return copy(values, from, values.length - from, new long[span(from, to)], to - from);
  }

  public static void sort(long[] values) {
    sort(values, 0, values.length);
  }

  public static void sort(long[] values, int from, int to) {
    checkRange(from, to, values.length);
    Sorting.sort(values, from, to);
  }

  public static int binarySearch(long[] values, long key) {
    return binarySearch(values, 0, values.length, key);
  }

  public static int binarySearch(long[] values, int from, int to, long key) {
    return search(from, to, i -> Long.compare(values[i], key));
  }

  public static void fill(float[] values, float value) {
    fill(values, 0, values.length, value);
  }

  public static void fill(float[] values, int from, int to, float value) {
    checkRange(from, to, values.length);
    for (int i = from; i < to; i++) values[i] = value;
  }

  public static String toString(float[] values) {
    return values == null ? "null" : join(values.length, i -> String.valueOf(values[i]));
  }

  public static int hashCode(float[] values) {
    if (values == null) return 0;
    int hash = 1;
    for (float value : values) hash = 31 * hash + Float.hashCode(value);
    return hash;
  }

  public static boolean equals(float[] x, float[] y) {
    if (x == null || y == null || x.length != y.length) return x == y;
    for (int i = 0; i < x.length; i++) if (Float.compare(x[i], y[i]) != 0) return false;
    return true;
  }

  public static float[] copyOf(float[] values, int length) {
    return copy(values, 0, values.length, new float[length], length);
  }

  public static float[] copyOfRange(float[] values, int from, int to) {
    return copy(values, from, values.length - from, new float[span(from, to)], to - from);
  }

  public static void sort(float[] values) {
    sort(values, 0, values.length);
  }

  public static void sort(float[] values, int from, int to) {
    checkRange(from, to, values.length);
    long[] keys = new long[to - from];
    for (int i = 0; i < keys.length; i++) keys[i] = Sorting.key(values[from + i]);
    sort(keys);
    for (int i = 0; i < keys.length; i++) values[from + i] = (float) Sorting.fromKey(keys[i]);
  }

  public static void fill(double[] values, double value) {
    fill(values, 0, values.length, value);
  }

  public static void fill(double[] values, int from, int to, double value) {
    checkRange(from, to, values.length);
    for (int i = from; i < to; i++) values[i] = value;
  }

  public static String toString(double[] values) {
    return values == null ? "null" : join(values.length, i -> String.valueOf(values[i]));
  }

  public static int hashCode(double[] values) {
    if (values == null) return 0;
    int hash = 1;
    for (double value : values) hash = 31 * hash + Double.hashCode(value);
    return hash;
  }

  public static boolean equals(double[] x, double[] y) {
    if (x == null || y == null || x.length != y.length) return x == y;
    for (int i = 0; i < x.length; i++) if (Double.compare(x[i], y[i]) != 0) return false;
    return true;
  }

  public static double[] copyOf(double[] values, int length) {
    return copy(values, 0, values.length, new double[length], length);
  }

  public static double[] copyOfRange(double[] values, int from, int to) {
    return copy(values, from, values.length - from, new double[span(from, to)], to - from);
  }

  public static void sort(double[] values) {
    sort(values, 0, values.length);
  }

  public static void sort(double[] values, int from, int to) {
    checkRange(from, to, values.length);
    long[] keys = new long[to - from];
    for (int i = 0; i < keys.length; i++) keys[i] = Sorting.key(values[from + i]);
    sort(keys);
    for (int i = 0; i < keys.length; i++) values[from + i] = Sorting.fromKey(keys[i]);
  }

  public static int binarySearch(double[] values, double key) {
    return binarySearch(values, 0, values.length, key);
  }

  public static int binarySearch(double[] values, int from, int to, double key) {
    return search(from, to, i -> Double.compare(values[i], key));
  }

  public static int mismatch(byte[] x, byte[] y) {
    int common = Math.min(x.length, y.length);
    for (int i = 0; i < common; i++) if (x[i] != y[i]) return i;
    return x.length == y.length ? -1 : common;
  }

  public static int compare(byte[] x, byte[] y) {
    int i = mismatch(x, y);
    return i < 0 || i == x.length || i == y.length ? x.length - y.length : Byte.compare(x[i], y[i]);
  }

  public static boolean equals(byte[] x, int xFrom, int xTo, byte[] y, int yFrom, int yTo) {
    checkRange(xFrom, xTo, x.length);
    checkRange(yFrom, yTo, y.length);
    return equals(copyOfRange(x, xFrom, xTo), copyOfRange(y, yFrom, yTo));
  }

  public static int mismatch(char[] x, char[] y) {
    int common = Math.min(x.length, y.length);
    for (int i = 0; i < common; i++) if (x[i] != y[i]) return i;
    return x.length == y.length ? -1 : common;
  }

  public static int compare(char[] x, char[] y) {
    int i = mismatch(x, y);
    return i < 0 || i == x.length || i == y.length
        ? x.length - y.length
        : Character.compare(x[i], y[i]);
  }

  public static boolean equals(char[] x, int xFrom, int xTo, char[] y, int yFrom, int yTo) {
    checkRange(xFrom, xTo, x.length);
    checkRange(yFrom, yTo, y.length);
    return equals(copyOfRange(x, xFrom, xTo), copyOfRange(y, yFrom, yTo));
  }

  public static int mismatch(int[] x, int[] y) {
    int common = Math.min(x.length, y.length);
    for (int i = 0; i < common; i++) if (x[i] != y[i]) return i;
    return x.length == y.length ? -1 : common;
  }

  public static int compare(int[] x, int[] y) {
    int i = mismatch(x, y);
    return i < 0 || i == x.length || i == y.length
        ? x.length - y.length
        : Integer.compare(x[i], y[i]);
  }

  public static boolean equals(int[] x, int xFrom, int xTo, int[] y, int yFrom, int yTo) {
    checkRange(xFrom, xTo, x.length);
    checkRange(yFrom, yTo, y.length);
    return equals(copyOfRange(x, xFrom, xTo), copyOfRange(y, yFrom, yTo));
  }

  public static int mismatch(long[] x, long[] y) {
    int common = Math.min(x.length, y.length);
    for (int i = 0; i < common; i++) if (x[i] != y[i]) return i;
    return x.length == y.length ? -1 : common;
  }

  public static int compare(long[] x, long[] y) {
    int i = mismatch(x, y);
    return i < 0 || i == x.length || i == y.length ? x.length - y.length : Long.compare(x[i], y[i]);
  }

  public static boolean equals(long[] x, int xFrom, int xTo, long[] y, int yFrom, int yTo) {
    checkRange(xFrom, xTo, x.length);
    checkRange(yFrom, yTo, y.length);
    return equals(copyOfRange(x, xFrom, xTo), copyOfRange(y, yFrom, yTo));
  }
}

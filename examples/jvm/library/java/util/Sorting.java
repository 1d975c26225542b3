package java.util;

/** A stable merge sort for objects. Primitives are all sorted as longs of the same order. */
final class Sorting {
  static <T> int compare(Comparator<? super T> order, T x, T y) {
    return order != null ? order.compare(x, y) : ((Comparable<T>) x).compareTo(y);
  }

  static <T> void sort(T[] values, int from, int to, Comparator<? super T> order, Object[] spare) {
    if (to - from < 2) return;
    int middle = from + to >>> 1, count = middle - from;
    sort(values, from, middle, order, spare);
    sort(values, middle, to, order, spare);
    if (compare(order, values[middle - 1], values[middle]) <= 0) return;
    System.arraycopy(values, from, spare, 0, count);
    for (int left = 0, right = middle, at = from; left < count; at++) {
      boolean takesRight = right < to && compare(order, (T) spare[left], values[right]) > 0;
      values[at] = takesRight ? values[right++] : (T) spare[left++];
    }
  }

  /** Heap sort, which needs no room. */
  static void sort(long[] values, int from, int to) {
    int count = to - from;
    for (int root = count / 2 - 1; root >= 0; root--)
      sink(values, from, root, count, values[from + root]);
    while (--count > 0) {
      long last = values[from + count];
      values[from + count] = values[from];
      sink(values, from, 0, count, last);
    }
  }

  private static void sink(long[] heap, int base, int at, int count, long value) {
    while (at < count >> 1) {
      int child = 2 * at + 1;
      if (child + 1 < count && heap[base + child + 1] > heap[base + child]) child++;
      if (heap[base + child] <= value) break;
      heap[base + at] = heap[base + child];
      at = child;
    }
    heap[base + at] = value;
  }

  static long key(double value) {
    return flipNegative(Double.doubleToLongBits(value));
  }

  static double fromKey(long key) {
    return Double.longBitsToDouble(flipNegative(key));
  }

  private static long flipNegative(long bits) {
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }
}

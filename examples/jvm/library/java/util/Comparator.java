package java.util;

import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;

public interface Comparator<T> {
  int compare(T x, T y);

  default Comparator<T> reversed() {
    return (x, y) -> compare(y, x);
  }

  default Comparator<T> thenComparing(Comparator<? super T> next) {
    return (x, y) -> {
      int order = compare(x, y);
      return order != 0 ? order : next.compare(x, y);
    };
  }

  default <U extends Comparable<? super U>> Comparator<T> thenComparing(
      Function<? super T, ? extends U> key) {
    return thenComparing(Comparator.<T, U>comparing(key));
  }

  default <U> Comparator<T> thenComparing(
      Function<? super T, ? extends U> key, Comparator<? super U> order) {
    return thenComparing(Comparator.<T, U>comparing(key, order));
  }

  static <T extends Comparable<? super T>> Comparator<T> naturalOrder() {
    return (x, y) -> x.compareTo(y);
  }

  static <T extends Comparable<? super T>> Comparator<T> reverseOrder() {
    return (x, y) -> y.compareTo(x);
  }

  static <T> Comparator<T> nullsFirst(Comparator<? super T> order) {
    return (x, y) ->
        x == null || y == null ? Boolean.compare(x != null, y != null) : order.compare(x, y);
  }

  static <T> Comparator<T> nullsLast(Comparator<? super T> order) {
    return (x, y) ->
        x == null || y == null ? Boolean.compare(x == null, y == null) : order.compare(x, y);
  }

  static <T, U extends Comparable<? super U>> Comparator<T> comparing(
      Function<? super T, ? extends U> key) {
    return (x, y) -> key.apply(x).compareTo(key.apply(y));
  }

  static <T, U> Comparator<T> comparing(
      Function<? super T, ? extends U> key, Comparator<? super U> order) {
    return (x, y) -> order.compare(key.apply(x), key.apply(y));
  }

  static <T> Comparator<T> comparingInt(ToIntFunction<? super T> key) {
    return (x, y) -> Integer.compare(key.applyAsInt(x), key.applyAsInt(y));
  }

  default Comparator<T> thenComparingInt(ToIntFunction<? super T> key) {
    return thenComparing(comparingInt(key));
  }

  static <T> Comparator<T> comparingLong(ToLongFunction<? super T> key) {
    return (x, y) -> Long.compare(key.applyAsLong(x), key.applyAsLong(y));
  }

  default Comparator<T> thenComparingLong(ToLongFunction<? super T> key) {
    return thenComparing(comparingLong(key));
  }

  static <T> Comparator<T> comparingDouble(ToDoubleFunction<? super T> key) {
    return (x, y) -> Double.compare(key.applyAsDouble(x), key.applyAsDouble(y));
  }

  default Comparator<T> thenComparingDouble(ToDoubleFunction<? super T> key) {
    return thenComparing(comparingDouble(key));
  }
}

package java.util.function;

import java.util.Comparator;

public interface BinaryOperator<T> extends BiFunction<T, T, T> {
  static <T> BinaryOperator<T> minBy(Comparator<? super T> order) {
    return (x, y) -> order.compare(x, y) <= 0 ? x : y;
  }

  static <T> BinaryOperator<T> maxBy(Comparator<? super T> order) {
    return minBy(order.reversed());
  }
}

package java.util.function;

public interface BiPredicate<T, U> {
  boolean test(T first, U second);

  default BiPredicate<T, U> negate() {
    return (first, second) -> !test(first, second);
  }
}

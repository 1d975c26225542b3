package java.util.function;

public interface DoubleConsumer {
  void accept(double value);

  default DoubleConsumer andThen(DoubleConsumer next) {
    return value -> {
      accept(value);
      next.accept(value);
    };
  }
}

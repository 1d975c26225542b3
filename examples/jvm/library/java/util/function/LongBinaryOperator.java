package java.util.function;

public interface LongBinaryOperator {
  long applyAsLong(long first, long second);
}

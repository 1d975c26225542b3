package java.util.function;

public interface ObjDoubleConsumer<T> {
  void accept(T first, double second);
}

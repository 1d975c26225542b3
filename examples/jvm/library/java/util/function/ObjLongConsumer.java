package java.util.function;

public interface ObjLongConsumer<T> {
  void accept(T first, long second);
}

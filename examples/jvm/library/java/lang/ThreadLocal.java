package java.lang;

import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Supplier;

public class ThreadLocal<T> {
  public static <T> ThreadLocal<T> withInitial(Supplier<? extends T> supplier) {
    return new ThreadLocal<T>() {
      protected T initialValue() {
        return supplier.get();
      }
    };
  }

  protected T initialValue() {
    return null;
  }

  public T get() {
    if (!values().containsKey(this)) values().put(this, initialValue());
    return (T) values().get(this);
  }

  public void set(T value) {
    values().put(this, value);
  }

  public void remove() {
    values().remove(this);
  }

  private static Map<ThreadLocal<?>, Object> values() {
    Thread thread = Thread.currentThread();
    if (thread.locals == null) thread.locals = new WeakHashMap<>();
    return thread.locals;
  }
}

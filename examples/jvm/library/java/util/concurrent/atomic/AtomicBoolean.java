package java.util.concurrent.atomic;

public class AtomicBoolean {
  private final AtomicReference<Boolean> value;

  public AtomicBoolean() {
    this(false);
  }

  public AtomicBoolean(boolean initial) {
    value = new AtomicReference<>(initial);
  }

  public final boolean get() {
    return value.get();
  }

  public final void set(boolean newValue) {
    value.set(newValue);
  }

  public final boolean getAndSet(boolean newValue) {
    return value.getAndSet(newValue);
  }

  public final boolean compareAndSet(boolean expected, boolean newValue) {
    return value.compareAndSet(expected, newValue);
  }

  public String toString() {
    return value.toString();
  }
}

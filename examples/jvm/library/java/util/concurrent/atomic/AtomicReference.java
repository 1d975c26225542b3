package java.util.concurrent.atomic;

import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

public class AtomicReference<V> {
  private volatile V value; // The only field, so the VM finds it at the start of the object.

  public AtomicReference() {}

  public AtomicReference(V value) {
    this.value = value;
  }

  public final native boolean compareAndSet(V expected, V newValue);

  public final V get() {
    return value;
  }

  public final void set(V newValue) {
    value = newValue;
  }

  public final void lazySet(V newValue) {
    value = newValue;
  }

  public final V getAndSet(V newValue) {
    while (true) {
      V old = value;
      if (compareAndSet(old, newValue)) return old;
    }
  }

  public String toString() {
    return String.valueOf(value);
  }

  public final V getAndUpdate(UnaryOperator<V> function) {
    while (true) {
      V old = value;
      if (compareAndSet(old, function.apply(old))) return old;
    }
  }

  public final V updateAndGet(UnaryOperator<V> function) {
    while (true) {
      V old = value, updated = function.apply(old);
      if (compareAndSet(old, updated)) return updated;
    }
  }

  public final V accumulateAndGet(V operand, BinaryOperator<V> function) {
    return updateAndGet(old -> function.apply(old, operand));
  }

  public final V getAndAccumulate(V operand, BinaryOperator<V> function) {
    return getAndUpdate(old -> function.apply(old, operand));
  }
}

package java.util.concurrent.atomic;

import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;

public class AtomicInteger extends Number {
  private volatile int value; // The only field, so the VM finds it at the start of the object.

  public AtomicInteger() {}

  public AtomicInteger(int value) {
    this.value = value;
  }

  public final native boolean compareAndSet(int expected, int newValue);

  public final int get() {
    return value;
  }

  public final void set(int newValue) {
    value = newValue;
  }

  public final void lazySet(int newValue) {
    value = newValue;
  }

  public final int getAndSet(int newValue) {
    while (true) {
      int old = value;
      if (compareAndSet(old, newValue)) return old;
    }
  }

  public String toString() {
    return String.valueOf(value);
  }

  public final int getAndUpdate(IntUnaryOperator function) {
    while (true) {
      int old = value;
      if (compareAndSet(old, function.applyAsInt(old))) return old;
    }
  }

  public final int updateAndGet(IntUnaryOperator function) {
    while (true) {
      int old = value, updated = function.applyAsInt(old);
      if (compareAndSet(old, updated)) return updated;
    }
  }

  public final int accumulateAndGet(int operand, IntBinaryOperator function) {
    return updateAndGet(old -> function.applyAsInt(old, operand));
  }

  public final int getAndAccumulate(int operand, IntBinaryOperator function) {
    return getAndUpdate(old -> function.applyAsInt(old, operand));
  }

  public final native int getAndAdd(int amount);

  public final int addAndGet(int amount) {
    return getAndAdd(amount) + amount;
  }

  public final int getAndIncrement() {
    return getAndAdd(1);
  }

  public final int getAndDecrement() {
    return getAndAdd(-1);
  }

  public final int incrementAndGet() {
    return getAndAdd(1) + 1;
  }

  public final int decrementAndGet() {
    return getAndAdd(-1) - 1;
  }

  public int intValue() {
    return value;
  }

  public long longValue() {
    return value;
  }

  public float floatValue() {
    return value;
  }

  public double doubleValue() {
    return value;
  }

  public final int compareAndExchange(int expected, int newValue) {
    return getAndUpdate(old -> old == expected ? newValue : old);
  }

  public final boolean weakCompareAndSetVolatile(int expected, int newValue) {
    return compareAndSet(expected, newValue);
  }

  public final int getAcquire() {
    return value;
  }

  public final int getPlain() {
    return value;
  }

  public final void setRelease(int newValue) {
    value = newValue;
  }
}

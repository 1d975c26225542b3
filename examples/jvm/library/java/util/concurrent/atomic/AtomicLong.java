package java.util.concurrent.atomic;

import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;

public class AtomicLong extends Number {
  private volatile long value; // The only field, so the VM finds it at the start of the object.

  public AtomicLong() {}

  public AtomicLong(long value) {
    this.value = value;
  }

  public final native boolean compareAndSet(long expected, long newValue);

  public final long get() {
    return value;
  }

  public final void set(long newValue) {
    value = newValue;
  }

  public final void lazySet(long newValue) {
    value = newValue;
  }

  public final long getAndSet(long newValue) {
    while (true) {
      long old = value;
      if (compareAndSet(old, newValue)) return old;
    }
  }

  public String toString() {
    return String.valueOf(value);
  }

  public final long getAndUpdate(LongUnaryOperator function) {
    while (true) {
      long old = value;
      if (compareAndSet(old, function.applyAsLong(old))) return old;
    }
  }

  public final long updateAndGet(LongUnaryOperator function) {
    while (true) {
      long old = value, updated = function.applyAsLong(old);
      if (compareAndSet(old, updated)) return updated;
    }
  }

  public final long accumulateAndGet(long operand, LongBinaryOperator function) {
    return updateAndGet(old -> function.applyAsLong(old, operand));
  }

  public final long getAndAccumulate(long operand, LongBinaryOperator function) {
    return getAndUpdate(old -> function.applyAsLong(old, operand));
  }

  public final native long getAndAdd(long amount);

  public final long addAndGet(long amount) {
    return getAndAdd(amount) + amount;
  }

  public final long getAndIncrement() {
    return getAndAdd(1);
  }

  public final long getAndDecrement() {
    return getAndAdd(-1);
  }

  public final long incrementAndGet() {
    return getAndAdd(1) + 1;
  }

  public final long decrementAndGet() {
    return getAndAdd(-1) - 1;
  }

  public int intValue() {
    return (int) value;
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

  public final long compareAndExchange(long expected, long newValue) {
    return getAndUpdate(old -> old == expected ? newValue : old);
  }

  public final boolean weakCompareAndSetVolatile(long expected, long newValue) {
    return compareAndSet(expected, newValue);
  }

  public final long getAcquire() {
    return value;
  }

  public final long getPlain() {
    return value;
  }

  public final void setRelease(long newValue) {
    value = newValue;
  }
}

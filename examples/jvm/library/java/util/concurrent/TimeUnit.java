package java.util.concurrent;

public enum TimeUnit {
  NANOSECONDS(1),
  MICROSECONDS(1000),
  MILLISECONDS(1_000_000),
  SECONDS(1_000_000_000),
  MINUTES(60_000_000_000L),
  HOURS(3_600_000_000_000L),
  DAYS(86_400_000_000_000L);
  private final long nanos;

  TimeUnit(long nanos) {
    this.nanos = nanos;
  }

  public long convert(long amount, TimeUnit from) {
    if (from.nanos <= nanos) return amount / (nanos / from.nanos);
    long factor = from.nanos / nanos;
    return amount > Long.MAX_VALUE / factor
        ? Long.MAX_VALUE
        : amount < Long.MIN_VALUE / factor ? Long.MIN_VALUE : amount * factor;
  }

  public long toNanos(long amount) {
    return NANOSECONDS.convert(amount, this);
  }

  public long toMicros(long amount) {
    return MICROSECONDS.convert(amount, this);
  }

  public long toMillis(long amount) {
    return MILLISECONDS.convert(amount, this);
  }

  public long toSeconds(long amount) {
    return SECONDS.convert(amount, this);
  }

  public void sleep(long amount) throws InterruptedException {
    if (amount > 0) Thread.sleep(toMillis(amount), 1);
  }
}

package scav;

import java.util.concurrent.TimeUnit;

/** A time by which a wait must end. */
public final class Deadline {
  private final long end;

  public Deadline(long timeout, TimeUnit unit) {
    end = System.nanoTime() + Math.min(unit.toNanos(timeout), Long.MAX_VALUE / 2);
  }

  /** Waits on a monitor that the caller holds. Returns false if the time was already up. */
  public boolean await(Object monitor) throws InterruptedException {
    long left = end - System.nanoTime();
    if (left > 0) monitor.wait((left + 999_999) / 1_000_000);
    return left > 0;
  }
}

package java.lang;

public class Object {
  public final native Class<?> getClass();

  public native int hashCode();

  public boolean equals(Object other) {
    return this == other;
  }

  public String toString() {
    return getClass().getName() + "@" + Integer.toHexString(hashCode());
  }

  protected native Object clone() throws CloneNotSupportedException;

  protected void finalize() throws Throwable {}

  public final native void notify();

  public final native void notifyAll();

  public final void wait() throws InterruptedException {
    wait(0);
  }

  public final void wait(long millis, int nanos) throws InterruptedException {
    wait(nanos > 0 && millis < Long.MAX_VALUE ? millis + 1 : millis);
  }

  public final void wait(long millis) throws InterruptedException {
    if (millis < 0) throw new IllegalArgumentException("timeout value is negative");
    if (!awaitNotify(millis) && Thread.interrupted()) throw new InterruptedException();
  }

  /** Returns false after a timeout or an interrupt. */
  private native boolean awaitNotify(long millis);
}

package java.lang.ref;

/**
 * The collector clears the referent, as strongly as the subclass says, and delivers the reference.
 */
public abstract class Reference<T> {
  private T referent;
  volatile ReferenceQueue<? super T> queue; // Null once it has been enqueued.
  Reference<?> next; // While it is in its queue; the last refers to itself.

  static {
    Cleanup.start();
  }

  Reference(T referent, ReferenceQueue<? super T> queue) {
    this.referent = referent;
    this.queue = queue;
  }

  public T get() {
    return referent;
  }

  public final boolean refersTo(T object) {
    return referent == object;
  }

  public void clear() {
    referent = null;
  }

  public boolean isEnqueued() {
    return next != null;
  }

  public boolean enqueue() {
    referent = null;
    return ReferenceQueue.deliver(this);
  }

  /** A frame holds its locals to the end, so there is nothing to do. */
  public static void reachabilityFence(Object object) {}
}

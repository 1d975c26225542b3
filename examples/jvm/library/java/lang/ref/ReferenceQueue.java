package java.lang.ref;

import java.util.concurrent.TimeUnit;
import scav.Deadline;

public class ReferenceQueue<T> {
  private final Object lock = new Object();
  private volatile Reference<?> head;

  /** For java.lang.Cleanup too. Returns false if the reference has no queue to go to. */
  public static boolean deliver(Reference<?> reference) {
    ReferenceQueue<?> queue = reference.queue;
    return queue != null && queue.add(reference);
  }

  private boolean add(Reference<?> reference) {
    synchronized (lock) {
      if (reference.queue == null) return false;
      reference.queue = null;
      reference.next = head != null ? head : reference;
      head = reference;
      lock.notifyAll();
      return true;
    }
  }

  public Reference<? extends T> poll() {
    if (head == null) return null;
    synchronized (lock) {
      Reference<?> first = head;
      if (first == null) return null;
      head = first.next != first ? first.next : null;
      first.next = null;
      return (Reference<? extends T>) first;
    }
  }

  public Reference<? extends T> remove() throws InterruptedException {
    return remove(0);
  }

  public Reference<? extends T> remove(long millis) throws InterruptedException {
    if (millis < 0) throw new IllegalArgumentException("Negative timeout value");
    Deadline deadline = new Deadline(millis == 0 ? Long.MAX_VALUE : millis, TimeUnit.MILLISECONDS);
    synchronized (lock) {
      while (head == null) if (!deadline.await(lock)) return null;
      return poll();
    }
  }
}

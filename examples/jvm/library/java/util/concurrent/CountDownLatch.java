package java.util.concurrent;

import scav.Deadline;

public class CountDownLatch {
  private int count;

  public CountDownLatch(int count) {
    this.count = count;
  }

  public synchronized long getCount() {
    return count;
  }

  public synchronized void countDown() {
    if (count > 0 && --count == 0) notifyAll();
  }

  public synchronized void await() throws InterruptedException {
    while (count > 0) wait();
  }

  public synchronized boolean await(long timeout, TimeUnit unit) throws InterruptedException {
    Deadline deadline = new Deadline(timeout, unit);
    while (count > 0) if (!deadline.await(this)) return false;
    return true;
  }
}

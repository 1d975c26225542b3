package java.util.concurrent;

public class LinkedBlockingQueue<E> extends LockedQueue<E> {
  public LinkedBlockingQueue() {
    this(Integer.MAX_VALUE);
  }

  public LinkedBlockingQueue(int capacity) {
    super(capacity);
  }
}

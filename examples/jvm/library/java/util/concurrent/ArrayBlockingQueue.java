package java.util.concurrent;

public class ArrayBlockingQueue<E> extends LockedQueue<E> {
  public ArrayBlockingQueue(int capacity) {
    super(capacity);
  }
}

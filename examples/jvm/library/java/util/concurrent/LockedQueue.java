package java.util.concurrent;

import java.util.AbstractCollection;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import scav.Deadline;

/** A bounded queue under a lock. Its iterators see what it held when they were made. */
class LockedQueue<E> extends AbstractCollection<E> implements BlockingQueue<E> {
  private final Deque<E> elements = new ArrayDeque<>();
  private final int capacity;

  LockedQueue(int capacity) {
    if (capacity <= 0) throw new IllegalArgumentException();
    this.capacity = capacity;
  }

  public synchronized int size() {
    return elements.size();
  }

  public int remainingCapacity() {
    return capacity - size();
  }

  public synchronized E peek() {
    return elements.peek();
  }

  // Threads wait only while the queue is empty or full, so only leaving those states wakes them.
  public synchronized boolean offer(E element) {
    if (elements.size() == capacity) return false;
    elements.add(element);
    if (elements.size() == 1) notifyAll();
    return true;
  }

  public synchronized E poll() {
    if (elements.size() == capacity) notifyAll();
    return elements.poll();
  }

  public synchronized boolean remove(Object element) {
    notifyAll();
    return elements.remove(element);
  }

  public synchronized void clear() {
    notifyAll();
    elements.clear();
  }

  public boolean add(E element) {
    if (!offer(element)) throw new IllegalStateException("Queue full");
    return true;
  }

  public synchronized void put(E element) throws InterruptedException {
    while (!offer(element)) wait();
  }

  public synchronized E take() throws InterruptedException {
    while (elements.isEmpty()) wait();
    return poll();
  }

  public synchronized boolean offer(E element, long timeout, TimeUnit unit)
      throws InterruptedException {
    Deadline deadline = new Deadline(timeout, unit);
    while (!offer(element)) if (!deadline.await(this)) return false;
    return true;
  }

  public synchronized E poll(long timeout, TimeUnit unit) throws InterruptedException {
    Deadline deadline = new Deadline(timeout, unit);
    while (elements.isEmpty()) if (!deadline.await(this)) return null;
    return poll();
  }

  public synchronized Iterator<E> iterator() {
    return List.copyOf(elements).iterator();
  }
}

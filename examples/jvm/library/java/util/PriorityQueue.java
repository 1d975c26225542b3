package java.util;

import java.io.Serializable;
import java.util.function.Predicate;

public class PriorityQueue<E> extends AbstractCollection<E> implements Queue<E>, Serializable {
  private final ArrayList<E> heap = new ArrayList<>();
  private final Comparator<? super E> order;

  public PriorityQueue() {
    order = null;
  }

  public PriorityQueue(int capacity) {
    this(capacity, null);
  }

  public PriorityQueue(Comparator<? super E> order) {
    this.order = order;
  }

  public PriorityQueue(int capacity, Comparator<? super E> order) {
    this(order);
    heap.ensureCapacity(capacity);
  }

  public PriorityQueue(Collection<? extends E> others) {
    this();
    heap.addAll(others);
    restore();
  }

  private boolean precedes(E x, E y) {
    return Sorting.compare(order, x, y) < 0;
  }

  private void restore() {
    for (int i = heap.size() / 2 - 1; i >= 0; i--) sink(i, heap.get(i));
  }

  private void sink(int at, E element) {
    for (int child; (child = 2 * at + 1) < heap.size(); at = child) {
      if (child + 1 < heap.size() && precedes(heap.get(child + 1), heap.get(child))) child++;
      if (!precedes(heap.get(child), element)) break;
      heap.set(at, heap.get(child));
    }
    heap.set(at, element);
  }

  public boolean offer(E element) {
    int at = heap.size();
    heap.add(Objects.requireNonNull(element));
    for (; at > 0 && precedes(element, heap.get((at - 1) / 2)); at = (at - 1) / 2)
      heap.set(at, heap.get((at - 1) / 2));
    heap.set(at, element);
    return true;
  }

  public E poll() {
    if (heap.isEmpty()) return null;
    E first = heap.get(0), last = heap.remove(heap.size() - 1);
    if (!heap.isEmpty()) sink(0, last);
    return first;
  }

  public boolean add(E element) {
    return offer(element);
  }

  public E peek() {
    return heap.isEmpty() ? null : heap.get(0);
  }

  public int size() {
    return heap.size();
  }

  public void clear() {
    heap.clear();
  }

  public boolean remove(Object element) {
    boolean found = heap.remove(element);
    restore();
    return found;
  }

  public boolean removeIf(Predicate<? super E> test) {
    boolean found = heap.removeIf(test);
    restore();
    return found;
  }

  public Iterator<E> iterator() {
    return Collections.unmodifiableList(heap).iterator();
  }
}

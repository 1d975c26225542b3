package java.util;

public interface Deque<E> extends Queue<E> {
  void addFirst(E element);

  void addLast(E element);

  E pollFirst();

  E pollLast();

  E peekFirst();

  E peekLast();

  default boolean offer(E element) {
    return offerLast(element);
  }

  default boolean offerFirst(E element) {
    addFirst(element);
    return true;
  }

  default boolean offerLast(E element) {
    addLast(element);
    return true;
  }

  default E poll() {
    return pollFirst();
  }

  default E peek() {
    return peekFirst();
  }

  default void push(E element) {
    addFirst(element);
  }

  default E pop() {
    return remove();
  }

  default E getFirst() {
    return element();
  }

  default E getLast() {
    element();
    return peekLast();
  }

  default E removeFirst() {
    return remove();
  }

  default E removeLast() {
    element();
    return pollLast();
  }

  default Iterator<E> descendingIterator() {
    List<E> copy = new ArrayList<>(this);
    Collections.reverse(copy);
    return Collections.unmodifiableList(copy).iterator();
  }
}

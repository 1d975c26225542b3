package java.util.concurrent.atomic;

public class AtomicReferenceArray<E> {
  private final Object[] elements;

  public AtomicReferenceArray(int length) {
    elements = new Object[length];
  }

  public final int length() {
    return elements.length;
  }

  public final synchronized E get(int index) {
    return (E) elements[index];
  }

  public final synchronized void set(int index, E element) {
    elements[index] = element;
  }

  public final synchronized E getAndSet(int index, E element) {
    E old = get(index);
    elements[index] = element;
    return old;
  }

  public final synchronized boolean compareAndSet(int index, E expected, E element) {
    if (elements[index] != expected) return false;
    elements[index] = element;
    return true;
  }
}

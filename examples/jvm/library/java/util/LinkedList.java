package java.util;

import java.io.Serializable;

public class LinkedList<E> extends AbstractList<E> implements Deque<E>, Serializable {
  private static final class Link<E> {
    E element;
    Link<E> previous = this, next = this;
  }

  private final Link<E> ends = new Link<>(); // The links form a ring through this one.
  private int size;

  public LinkedList() {}

  public LinkedList(Collection<? extends E> others) {
    addAll(others);
  }

  private Link<E> linkAt(int index) {
    Link<E> link = ends;
    if (index < size / 2) {
      for (int i = -1; i < index; i++) link = link.next;
    } else {
      for (int i = size; i > index; i--) link = link.previous;
    }
    return link;
  }

  private void insertBefore(Link<E> next, E element) {
    Link<E> link = new Link<>();
    link.element = element;
    link.next = next;
    link.previous = next.previous;
    link.previous.next = next.previous = link;
    size++;
    modCount++;
  }

  private E unlink(Link<E> link) {
    if (link == ends) return null;
    link.previous.next = link.next;
    link.next.previous = link.previous;
    link.previous = link.next = null; // Else a dead old link would keep young ones alive.
    size--;
    modCount++;
    return link.element;
  }

  public int size() {
    return size;
  }

  public E get(int index) {
    return linkAt(Objects.checkIndex(index, size)).element;
  }

  public E set(int index, E element) {
    Link<E> link = linkAt(Objects.checkIndex(index, size));
    E old = link.element;
    link.element = element;
    return old;
  }

  public boolean add(E element) {
    insertBefore(ends, element);
    return true;
  }

  public void add(int index, E element) {
    insertBefore(linkAt(checkPosition(index)), element);
  }

  public E remove(int index) {
    return unlink(linkAt(Objects.checkIndex(index, size)));
  }

  public void addFirst(E element) {
    insertBefore(ends.next, element);
  }

  public void addLast(E element) {
    insertBefore(ends, element);
  }

  public E pollFirst() {
    return unlink(ends.next);
  }

  public E pollLast() {
    return unlink(ends.previous);
  }

  public E peekFirst() {
    return ends.next.element;
  }

  public E peekLast() {
    return ends.previous.element;
  }

  public Object clone() {
    return new LinkedList<>(this);
  }

  public ListIterator<E> listIterator(int start) {
    return new ListIterator<E>() {
      private Link<E> next = linkAt(checkPosition(start)), last;
      private int index = start, expectedChanges = modCount;

      private E visit(Link<E> link) {
        if (modCount != expectedChanges) throw new ConcurrentModificationException();
        if (link == ends) throw new NoSuchElementException();
        return (last = link).element;
      }

      private Link<E> last() {
        if (last == null) throw new IllegalStateException();
        return last;
      }

      private void changed() {
        last = null;
        expectedChanges = modCount;
      }

      public boolean hasNext() {
        return index < size;
      }

      public boolean hasPrevious() {
        return index > 0;
      }

      public int nextIndex() {
        return index;
      }

      public int previousIndex() {
        return index - 1;
      }

      public E next() {
        E element = visit(next);
        next = next.next;
        index++;
        return element;
      }

      public E previous() {
        E element = visit(next.previous);
        next = last;
        index--;
        return element;
      }

      public void set(E element) {
        last().element = element;
      }

      public void add(E element) {
        insertBefore(next, element);
        index++;
        changed();
      }

      public void remove() {
        if (last() == next) next = next.next;
        else index--;
        unlink(last);
        changed();
      }
    };
  }
}

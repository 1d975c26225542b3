package java.lang;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Drains the collector's queue. One thread enqueues references, and another runs finalizers, so
 * that a slow finalizer holds up no reference. They start when the first of either is made.
 */
public final class Cleanup {
  private static final int LONG_BACKLOG = 4096;
  private static final Object lock = new Object();
  private static final boolean[] tookFinalizable = new boolean[1];
  private static final Deque<Object> finalizable =
      new ArrayDeque<>(); // The first is being finalized.
  private static final Thread finalizer;

  static {
    startDaemon(
        "Reference Handler",
        () -> {
          while (true) {
            awaitDelivery();
            drain();
          }
        });
    finalizer =
        startDaemon(
            "Finalizer",
            () -> {
              while (true) finalizeNext();
            });
  }

  private Cleanup() {}

  /** The work is in initialising the class. */
  public static void start() {}

  private static Thread startDaemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  private static void drain() {
    synchronized (lock) {
      for (Object taken; (taken = take(tookFinalizable)) != null; ) {
        if (tookFinalizable[0]) schedule(taken);
        else ReferenceQueue.deliver((Reference<?>) taken);
      }
    }
  }

  private static void schedule(Object object) {
    try {
      finalizable.add(object);
      lock.notifyAll();
    } catch (OutOfMemoryError e) {
      runFinalizer(object);
    }
  }

  private static void runFinalizer(Object object) {
    try {
      object.finalize();
    } catch (Throwable ignored) {
      // As the language requires.
    }
  }

  private static void awaitChange() {
    try {
      lock.wait();
    } catch (InterruptedException ignored) {
      // The callers test their conditions again.
    }
  }

  private static void finalizeNext() {
    Object object;
    synchronized (lock) {
      while ((object = finalizable.peek()) == null) awaitChange();
    }
    runFinalizer(object);
    synchronized (lock) {
      finalizable.poll();
      if (finalizable.isEmpty()) lock.notifyAll();
    }
  }

  public static int pendingFinalizers() {
    drain();
    synchronized (lock) {
      return finalizable.size();
    }
  }

  /** The pause is short and fixed, since a finalizer may be waiting for the caller. */
  private static void keepPace() {
    if (pendingFinalizers() > LONG_BACKLOG && Thread.currentThread() != finalizer) Thread.pause(2);
  }

  static void awaitFinalizers() {
    drain();
    synchronized (lock) {
      while (!finalizable.isEmpty() && Thread.currentThread() != finalizer) awaitChange();
    }
  }

  private static native void awaitDelivery();

  /** Returns null if the queue is empty. */
  private static native Object take(boolean[] isFinalizable);
}

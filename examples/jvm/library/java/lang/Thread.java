package java.lang;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import scav.Deadline;
import scav.Launcher;

public class Thread implements Runnable {
  public static final int MIN_PRIORITY = 1, NORM_PRIORITY = 5, MAX_PRIORITY = 10;

  /** The VM's thread_state has the same order. */
  public enum State {
    NEW,
    RUNNABLE,
    BLOCKED,
    WAITING,
    TIMED_WAITING,
    TERMINATED
  }

  public interface UncaughtExceptionHandler {
    void uncaughtException(Thread thread, Throwable thrown);
  }

  private static final AtomicLong ids = new AtomicLong();
  private static final AtomicInteger unnamed = new AtomicInteger();
  private static final Object census = new Object();
  private static int runningNonDaemons; // Guarded by census.
  private static volatile UncaughtExceptionHandler defaultHandler;

  private final long id = ids.incrementAndGet();
  private final long stackBytes;
  private final Object lock = new Object(); // While it is held, the VM's thread is not freed.
  private volatile long address; // Of the VM's thread, while this one is alive.
  private volatile boolean started;
  private boolean interruptedWhileNotAlive;
  private volatile String name;
  private volatile UncaughtExceptionHandler handler;
  private Runnable target;
  private boolean daemon;
  private int priority = NORM_PRIORITY;
  private ClassLoader contextLoader = ClassLoader.getSystemClassLoader();
  Map<ThreadLocal<?>, Object> locals;

  public Thread() {
    this((Runnable) null);
  }

  public Thread(Runnable target) {
    this(target, "Thread-" + unnamed.getAndIncrement());
  }

  public Thread(String name) {
    this(null, null, name);
  }

  public Thread(Runnable target, String name) {
    this(null, target, name, 0);
  }

  public Thread(ThreadGroup group, Runnable target) {
    this(target);
  }

  public Thread(ThreadGroup group, String name) {
    this(name);
  }

  public Thread(ThreadGroup group, Runnable target, String name) {
    this(group, target, name, 0);
  }

  public Thread(ThreadGroup group, Runnable target, String name, long stackBytes) {
    this.target = target;
    this.name = Objects.requireNonNull(name);
    this.stackBytes = stackBytes;
    Thread parent = currentThread();
    if (parent != null) daemon = parent.daemon;
  }

  public void run() {
    if (target != null) target.run();
  }

  public void start() {
    synchronized (lock) {
      if (started) throw new IllegalThreadStateException();
      synchronized (census) {
        address = spawn(stackBytes, interruptedWhileNotAlive);
        started = true;
        if (!daemon) runningNonDaemons++;
      }
    }
  }

  public final boolean isAlive() {
    return address != 0;
  }

  public State getState() {
    synchronized (lock) {
      return isAlive() ? State.values()[state(address)] : started ? State.TERMINATED : State.NEW;
    }
  }

  public final void join() throws InterruptedException {
    join(0);
  }

  public final synchronized void join(long millis) throws InterruptedException {
    if (millis < 0) throw new IllegalArgumentException("timeout value is negative");
    Deadline deadline = millis == 0 ? null : new Deadline(millis, TimeUnit.MILLISECONDS);
    while (isAlive()) {
      if (deadline == null) wait();
      else if (!deadline.await(this)) return;
    }
  }

  public final void join(long millis, int nanos) throws InterruptedException {
    join(nanos > 0 ? millis + 1 : millis);
  }

  public final ThreadGroup getThreadGroup() {
    return ThreadGroup.MAIN;
  }

  public StackTraceElement[] getStackTrace() {
    if (this != currentThread())
      throw new UnsupportedOperationException("The stack trace of another thread");
    return new Throwable().getStackTrace();
  }

  public static void dumpStack() {
    new Exception("Stack trace").printStackTrace();
  }

  public static UncaughtExceptionHandler getDefaultUncaughtExceptionHandler() {
    return defaultHandler;
  }

  public void interrupt() {
    synchronized (lock) {
      if (isAlive()) interrupt(address);
      else interruptedWhileNotAlive = true;
    }
  }

  public boolean isInterrupted() {
    synchronized (lock) {
      return isAlive() ? hasInterrupt(address) : interruptedWhileNotAlive;
    }
  }

  public static void sleep(long millis) throws InterruptedException {
    sleep(millis, 0);
  }

  public static void sleep(long millis, int nanos) throws InterruptedException {
    if (millis < 0) throw new IllegalArgumentException("timeout value is negative");
    if (millis > 0 || nanos > 0) pause(Math.max(millis, 1));
    if (interrupted()) throw new InterruptedException("sleep interrupted");
  }

  public static void onSpinWait() {}

  public long getId() {
    return id;
  }

  public final String getName() {
    return name;
  }

  public final void setName(String name) {
    this.name = Objects.requireNonNull(name);
  }

  public final boolean isDaemon() {
    return daemon;
  }

  public final void setDaemon(boolean daemon) {
    if (isAlive()) throw new IllegalThreadStateException();
    this.daemon = daemon;
  }

  public final int getPriority() {
    return priority;
  }

  public final void setPriority(int priority) {
    this.priority = priority;
  }

  public ClassLoader getContextClassLoader() {
    return contextLoader;
  }

  public void setContextClassLoader(ClassLoader loader) {
    contextLoader = loader;
  }

  public void setUncaughtExceptionHandler(UncaughtExceptionHandler handler) {
    this.handler = handler;
  }

  public static void setDefaultUncaughtExceptionHandler(UncaughtExceptionHandler handler) {
    defaultHandler = handler;
  }

  public String toString() {
    return "Thread[" + name + "," + priority + ",main]";
  }

  /** The VM runs each new thread through this. Returns false after an uncaught exception. */
  private boolean live() {
    synchronized (lock) {
    } // Waits for start to finish.
    try {
      run();
      return true;
    } catch (Throwable thrown) {
      report(thrown);
      return false;
    } finally {
      end();
    }
  }

  private void report(Throwable thrown) {
    UncaughtExceptionHandler chosen = handler != null ? handler : defaultHandler;
    try {
      if (chosen != null) {
        chosen.uncaughtException(this, thrown);
      } else {
        System.err.print("Exception in thread \"" + name + "\" ");
        thrown.printStackTrace();
      }
    } catch (Throwable second) {
      reportFailedHandler(second);
    }
  }

  private void end() {
    target = null;
    locals = null;
    synchronized (lock) {
      interruptedWhileNotAlive = interrupted();
      address = 0;
    }
    synchronized (this) {
      notifyAll();
    }
    synchronized (census) {
      if (!daemon && --runningNonDaemons == 0) census.notifyAll();
    }
  }

  /** The VM runs its first thread through this, which ends the process. */
  private static void liveAsMain(String[] command) throws InterruptedException {
    Thread main = new Thread(new Launcher(command), "main");
    main.address = main.adopt();
    main.started = true;
    runningNonDaemons = 1;
    boolean completed = main.live();
    synchronized (census) {
      while (runningNonDaemons > 0) census.wait();
    }
    System.exit(completed ? 0 : 1);
  }

  public static native Thread currentThread();

  public static native void yield();

  public static native boolean interrupted();

  public static native boolean holdsLock(Object object);

  private native long spawn(long stackBytes, boolean interrupted);

  private native long adopt();

  static native void pause(long millis);

  private static native void interrupt(long address);

  private static native boolean hasInterrupt(long address);

  private static native int state(long address);

  /** Needs no room in the heap. */
  private static native void reportFailedHandler(Throwable thrown);
}

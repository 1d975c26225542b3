import java.util.ArrayDeque;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/** Locks, waiting, interrupts and volatile fields, while collections move the locked objects. */
public class Threads {
  static final int ROUNDS = Check.size(20_000, 20);
  static volatile boolean stop;
  static int staticCount;
  long count;

  synchronized void add() {
    synchronized (this) {
      count++;
      Check.sink = new int[20];
    }
  }

  static synchronized void addStatic() {
    staticCount++;
  }

  static Thread started(Check.Action action) {
    Thread thread =
        new Thread(
            () -> {
              try {
                action.run();
              } catch (Throwable thrown) {
                Check.show("ended by", thrown.getClass());
              }
            });
    thread.start();
    return thread;
  }

  static void awaitState(Thread thread, Thread.State state) {
    while (thread.getState() != state) Thread.yield();
  }

  static void exclusion() throws Exception {
    Threads shared = new Threads();
    AtomicLong sum = new AtomicLong();
    AtomicInteger most = new AtomicInteger();
    AtomicReference<Long> boxed = new AtomicReference<>(0L);
    ConcurrentHashMap<Integer, Integer> map = new ConcurrentHashMap<>();
    ThreadLocal<int[]> own = ThreadLocal.withInitial(() -> new int[1]);
    Check.inThreads(
        4,
        index -> {
          for (int i = 0; i < ROUNDS; i++) {
            shared.add();
            addStatic();
            sum.addAndGet(1L << 33);
            most.accumulateAndGet(++own.get()[0], Math::max);
            boxed.updateAndGet(old -> old + 1);
            map.merge(i % 3, 1, Integer::sum);
          }
        });
    Check.show(shared.count, staticCount, sum, most, boxed, map);
  }

  static void handOver() throws Exception {
    ArrayDeque<String> box = new ArrayDeque<>();
    BlockingQueue<Integer> lengths = new ArrayBlockingQueue<>(8);
    int messages = ROUNDS / 10;
    started(
        () -> {
          for (int i = 0; i < messages; i++)
            synchronized (box) {
              while (!box.isEmpty()) box.wait();
              box.add("message " + i);
              box.notify();
            }
        });
    started(
        () -> {
          for (int i = 0; i < messages; i++)
            synchronized (box) {
              synchronized (box) {
                while (box.isEmpty()) box.wait();
              }
              lengths.put(box.poll().length());
              box.notifyAll();
            }
        });
    int total = 0;
    for (int i = 0; i < messages; i++) {
      total += lengths.take();
      Check.garbage(Check.size(50, 1));
    }
    Check.show(total, lengths.poll(1, TimeUnit.MILLISECONDS));
  }

  static void states() throws Exception {
    Object lock = new Object();
    Thread waiter =
        started(
            () -> {
              synchronized (lock) {
                lock.wait();
              }
            });
    awaitState(waiter, Thread.State.WAITING);
    System.gc();
    synchronized (lock) {
      waiter.interrupt();
      awaitState(waiter, Thread.State.BLOCKED);
      System.gc();
      lock.wait(1);
    }
    waiter.join();
    Thread sleeper = started(() -> Thread.sleep(1_000_000));
    awaitState(sleeper, Thread.State.TIMED_WAITING);
    sleeper.join(1);
    sleeper.interrupt();
    sleeper.join();
    Thread.currentThread().interrupt();
    Check.show(
        sleeper.getState(),
        sleeper.isAlive(),
        Thread.currentThread().isInterrupted(),
        Thread.interrupted(),
        Thread.interrupted(),
        Thread.currentThread().getName());
    Check.failsWith(sleeper::start);
    Check.fails(lock::notify);
    Check.fails(lock::wait);
  }

  static long spinByRecursion(int depth) {
    return stop || depth == 0 ? 1 : spinByRecursion(depth - 1) + spinByRecursion(depth - 1);
  }

  /** No collection could start if one of these never polled. */
  static void spinners() throws Exception {
    CountDownLatch running = new CountDownLatch(3);
    Thread[] threads = {
      started(
          () -> {
            running.countDown();
            while (!stop) {}
          }),
      started(
          () -> {
            running.countDown();
            do {} while (!stop);
          }),
      started(
          () -> {
            running.countDown();
            spinByRecursion(60);
          })
    };
    running.await();
    System.gc();
    stop = true;
    for (Thread thread : threads) thread.join();
  }

  public static void main(String[] args) throws Exception {
    exclusion();
    handOver();
    states();
    spinners();
    Thread failing =
        new Thread(
            () -> {
              throw new IllegalStateException("in a thread");
            },
            "failing");
    failing.setUncaughtExceptionHandler((thread, thrown) -> Check.show(thread.getName(), thrown));
    failing.start();
    failing.join();
    Thread daemon =
        new Thread(
            () -> {
              while (true) Thread.yield();
            });
    daemon.setDaemon(true);
    daemon.start();
    Thread main = Thread.currentThread();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> Check.show("hook")));
    started(
        () -> {
          main.join();
          Check.show("outlived main");
          System.exit(3);
        });
  }
}

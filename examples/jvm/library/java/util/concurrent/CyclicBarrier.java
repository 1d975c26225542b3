package java.util.concurrent;

public class CyclicBarrier {
  private final int parties;
  private final Runnable action;
  private int waiting;
  private long round;
  private boolean broken;

  public CyclicBarrier(int parties) {
    this(parties, null);
  }

  public CyclicBarrier(int parties, Runnable action) {
    this.parties = parties;
    this.action = action;
  }

  public int getParties() {
    return parties;
  }

  public synchronized int await() throws InterruptedException, BrokenBarrierException {
    long mine = round;
    int missing = parties - ++waiting;
    try {
      if (missing == 0 && !broken) {
        if (action != null) action.run();
        waiting = 0;
        round++;
        notifyAll();
      }
      while (round == mine) {
        if (broken) throw new BrokenBarrierException();
        wait();
      }
      return missing;
    } finally {
      if (round == mine) {
        broken = true;
        notifyAll();
      }
    }
  }
}

package java.lang;

import java.util.List;
import java.util.Vector;

public class Runtime {
  private static final Runtime INSTANCE = new Runtime();
  private final List<Thread> hooks = new Vector<>();

  private Runtime() {}

  public static Runtime getRuntime() {
    return INSTANCE;
  }

  public void addShutdownHook(Thread hook) {
    hooks.add(hook);
  }

  public boolean removeShutdownHook(Thread hook) {
    return hooks.remove(hook);
  }

  public synchronized void exit(int status) {
    try {
      for (int i = 0; i < hooks.size(); i++) hooks.get(i).start();
      Thread.interrupted();
      for (int i = 0; i < hooks.size(); i++) hooks.get(i).join();
    } catch (InterruptedException e) {
      e.printStackTrace();
    } finally {
      halt(status);
    }
  }

  public void runFinalization() {
    Cleanup.awaitFinalizers();
  }

  public native void halt(int status);

  public native void gc();

  public native long maxMemory();

  public native long totalMemory();

  public native long freeMemory();

  public native int availableProcessors();
}

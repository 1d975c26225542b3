package java.lang.management;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

public final class ManagementFactory {
  /** In the order of scav_managed_part. */
  private static final String[] NAMES = {
    "Scav Young Space",
    "Scav Old Space",
    "Scav Non-Moving Space",
    "Scav Scavenge",
    "Scav MarkCompact"
  };

  private static final int POOLS = 3;
  private static final MemoryMXBean MEMORY =
      new MemoryMXBean() {
        public MemoryUsage getHeapMemoryUsage() {
          return usage(figure(0) + figure(1) + figure(2), Runtime.getRuntime().totalMemory());
        }

        /** What classes that can be unloaded take, by estimate. */
        public MemoryUsage getNonHeapMemoryUsage() {
          long used = externalBytes();
          return new MemoryUsage(-1, used, used, -1);
        }

        public int getObjectPendingFinalizationCount() {
          return Cleanup.pendingFinalizers();
        }

        public void gc() {
          System.gc();
        }
      };

  private static final class Pool implements MemoryPoolMXBean {
    private final int part;

    Pool(int part) {
      this.part = part;
    }

    public String getName() {
      return NAMES[part];
    }

    public MemoryType getType() {
      return MemoryType.HEAP;
    }

    /** The pools share the committed memory, so each claims only what it uses. */
    public MemoryUsage getUsage() {
      return usage(figure(part), 0);
    }

    public String[] getMemoryManagerNames() {
      return Arrays.copyOfRange(NAMES, POOLS, NAMES.length);
    }

    public boolean isValid() {
      return true;
    }
  }

  private static final class Collector implements GarbageCollectorMXBean {
    private final int part;

    Collector(int part) {
      this.part = part;
    }

    public String getName() {
      return NAMES[part];
    }

    public long getCollectionCount() {
      return figure(part);
    }

    public long getCollectionTime() {
      return pauseNanos(part) / 1_000_000;
    }

    public String[] getMemoryPoolNames() {
      return Arrays.copyOf(NAMES, POOLS);
    }

    public boolean isValid() {
      return true;
    }
  }

  private ManagementFactory() {}

  private static MemoryUsage usage(long used, long committed) {
    return new MemoryUsage(-1, used, Math.max(used, committed), Runtime.getRuntime().maxMemory());
  }

  private static <T> List<T> beans(int from, int to) {
    List<T> beans = new ArrayList<>();
    for (int part = from; part < to; part++)
      beans.add((T) install(part, part < POOLS ? new Pool(part) : new Collector(part)));
    return beans;
  }

  public static MemoryMXBean getMemoryMXBean() {
    return MEMORY;
  }

  public static List<MemoryPoolMXBean> getMemoryPoolMXBeans() {
    return beans(0, POOLS);
  }

  public static List<GarbageCollectorMXBean> getGarbageCollectorMXBeans() {
    return beans(POOLS, NAMES.length);
  }

  public static List<MemoryManagerMXBean> getMemoryManagerMXBeans() {
    return beans(POOLS, NAMES.length);
  }

  /** Returns the part's bean, which is the given one only if it had none. */
  private static native Object install(int part, Object bean);

  private static native long externalBytes();

  private static native long figure(int part);

  private static native long pauseNanos(int part);
}

import java.lang.management.*;
import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Graphs that survive many collections, the management beans, and a full heap. */
public class Memory {
  static final class Node {
    Node left, right;
    final int hash = System.identityHashCode(this);
    final long value;

    Node(long value) {
      this.value = value;
    }
  }

  static void mutateGraph() {
    Random random = new Random(6);
    Node[] nodes = new Node[Check.size(50_000, 20)];
    for (int i = 0; i < nodes.length; i++) nodes[i] = new Node(i);
    for (int step = 0; step < 10 * nodes.length; step++) {
      Node node = new Node(step), other = nodes[random.nextInt(nodes.length)];
      other.left = node;
      node.right = new Node(other.value);
      if (step % 3 == 0) nodes[random.nextInt(nodes.length)] = node;
      if (step % 100 == 0) System.arraycopy(nodes, 0, nodes, nodes.length / 2, 10);
    }
    long sum = 0;
    for (Node node : nodes)
      sum =
          31 * sum
              + node.value
              + (node.left != null ? node.left.right.value : 0)
              + node.hash
              - node.hashCode();
    Check.show(sum);
  }

  /** Every frame holds a young object, beside numbers that look like addresses. */
  static long deepFrames(int depth, long lookalike) {
    Node mine = new Node(depth);
    if (depth == 0) Check.garbage(Check.size(100_000, 2));
    long below = depth == 0 ? 0 : deepFrames(depth - 1, lookalike + 4096);
    if (depth % 500 == 0) Check.garbage(Check.size(20_000, 2));
    return below + mine.value + lookalike % 1000;
  }

  static long collections() {
    long count = 0;
    for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans())
      count += bean.getCollectionCount();
    return count;
  }

  static void beans() {
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    long before = collections();
    memory.gc();
    long empty = memory.getHeapMemoryUsage().getUsed();
    Check.sink = new byte[8 << 20];
    MemoryUsage usage = memory.getHeapMemoryUsage();
    Check.show(
        collections() > before,
        usage.getUsed() - empty >= 7 << 20,
        usage.getUsed() <= usage.getCommitted(),
        usage.getCommitted() <= usage.getMax(),
        memory == ManagementFactory.getMemoryMXBean());
    long pooled = 0;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans())
      if (pool.getType() == MemoryType.HEAP) pooled += pool.getUsage().getUsed();
    GarbageCollectorMXBean first = ManagementFactory.getGarbageCollectorMXBeans().get(0);
    System.gc();
    Check.show(
        pooled >= 8 << 20,
        first.getCollectionTime() >= 0,
        first.getName().isEmpty(),
        first == ManagementFactory.getGarbageCollectorMXBeans().get(0),
        Runtime.getRuntime().freeMemory() < Runtime.getRuntime().totalMemory());
    Check.sink = null;
  }

  static void exhaust(int length) {
    SoftReference<byte[]> soft = new SoftReference<>(new byte[1 << 20]);
    Object[] chain = null;
    try {
      while (true) {
        Object[] link = new Object[length];
        link[0] = chain;
        chain = link;
      }
    } catch (OutOfMemoryError e) {
      chain = null;
      Check.show(e, soft.get());
    }
  }

  public static void main(String[] args) {
    mutateGraph();
    Check.show(deepFrames(Check.size(3000, 30), 0x7f0000000000L));
    beans();
    Check.fails(() -> Check.sink = new long[1 << 28]);
    if (Check.SMALL) return;
    exhaust(30);
    exhaust(100_000);
    List<SoftReference<byte[]>> cache = new ArrayList<>();
    for (int i = 0; i < 200; i++) cache.add(new SoftReference<>(new byte[1 << 20]));
    Check.show(cache.size());
  }
}

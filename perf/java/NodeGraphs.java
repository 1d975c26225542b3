import java.util.Arrays;

/** The twin of perf/pauses/nodes.c. Java has no custom types, so custom is tree. */
abstract class NodeGraphs extends Workload {
  @Override
  void walk(Builder builder, Census found) {
    new Walk(builder.size, found).from(new Node[] {(Node) builder.graph});
  }

  static final class Tree extends NodeGraphs {
    @Override
    void build(Builder builder) {
      builder.graph = subtree(builder, 0);
    }

    private static Node subtree(Builder builder, int index) {
      if (index >= builder.size) return null;
      Node parent = builder.newNode(index);
      parent.left = subtree(builder, 2 * index + 1);
      parent.right = subtree(builder, 2 * index + 2);
      return parent;
    }
  }

  static final class BottomUp extends NodeGraphs {
    @Override
    void build(Builder builder) {
      builder.graph = subtree(builder, 0);
    }

    private static Node subtree(Builder builder, int index) {
      if (index >= builder.size) return null;
      Node left = subtree(builder, 2 * index + 1);
      Node right = subtree(builder, 2 * index + 2);
      Node parent = builder.newNode(index);
      parent.left = left;
      parent.right = right;
      return parent;
    }
  }

  static final class OneList extends NodeGraphs {
    @Override
    void build(Builder builder) {
      Node list = null;
      for (int i = 0; i < builder.size; i++) {
        Node head = builder.newNode(i);
        head.left = list;
        list = head;
      }
      builder.graph = list;
    }
  }

  static final class Lists extends NodeGraphs {
    private static final int COUNT = 64;

    @Override
    void build(Builder builder) {
      Node[] heads = new Node[COUNT];
      for (int i = 0; i < builder.size; i++) {
        Node head = builder.newNode(i);
        head.left = heads[i % COUNT];
        heads[i % COUNT] = head;
      }
      builder.graph = heads;
    }

    @Override
    void walk(Builder builder, Census found) {
      found.add(COUNT);
      new Walk(builder.size, found).from((Node[]) builder.graph);
    }
  }

  /** The indices of a node's targets in a table of all nodes. Any past its end means null. */
  enum Wiring {
    BY_LEVELS,
    AT_RANDOM,
    IN_ORDER,
    AS_RING;

    int left(Builder builder, int index) {
      if (this == BY_LEVELS) return 2 * index + 1;
      if (this == AT_RANDOM) return builder.random.below(builder.size);
      if (this == AS_RING) return (index + builder.size - 1) % builder.size;
      int half = (index & -index) / 2;
      return half > 0 ? index - half : builder.size;
    }

    int right(Builder builder, int index) {
      if (this == BY_LEVELS) return 2 * index + 2;
      if (this == AT_RANDOM) return builder.random.below(builder.size);
      if (this == AS_RING) return (index + 1) % builder.size;
      int step = index == 0 ? 1 << 30 : (index & -index) / 2;
      while (step > 0 && index + step >= builder.size) step /= 2;
      return step > 0 ? index + step : builder.size;
    }
  }

  static final class Wired extends NodeGraphs {
    private static final int DEAD_LENGTH = 32;
    private final Wiring wiring;
    private final boolean scattered;

    Wired(Wiring wiring, boolean scattered) {
      this.wiring = wiring;
      this.scattered = scattered;
    }

    @Override
    void build(Builder builder) {
      int count = builder.size;
      Node[] nodes = new Node[count];
      for (int i = 0; i < count; i++) {
        nodes[i] = builder.newNode(i);
        if (scattered) Builder.newGarbage(DEAD_LENGTH);
      }
      if (scattered) shuffle(builder, nodes);
      for (int i = 0; i < count; i++) {
        int left = wiring.left(builder, i);
        int right = wiring.right(builder, i);
        if (left < count) nodes[i].left = nodes[left];
        if (right < count) nodes[i].right = nodes[right];
      }
      builder.graph = nodes[0];
      // A collector that takes a large array for old would keep every node alive through it.
      Arrays.fill(nodes, null);
    }

    private static void shuffle(Builder builder, Node[] nodes) {
      for (int i = nodes.length - 1; i > 0; i--) {
        int other = builder.random.below(i + 1);
        Node swapped = nodes[i];
        nodes[i] = nodes[other];
        nodes[other] = swapped;
      }
    }
  }

  /** Breadth first. Values are distinct and below the size, so they name the nodes. */
  private static final class Walk {
    private final Node[] queue;
    private final boolean[] seen;
    private final Census found;
    private int queued;

    Walk(int size, Census found) {
      queue = new Node[size];
      seen = new boolean[size];
      this.found = found;
    }

    void from(Node[] roots) {
      for (Node root : roots) follow(root);
      for (int next = 0; next < queued; next++) {
        Node visited = queue[next];
        found.add(visited.value);
        follow(visited.left);
        follow(visited.right);
      }
    }

    private void follow(Node target) {
      found.mix(target != null ? target.value + 1 : 0);
      if (target == null || seen[target.value]) return;
      seen[target.value] = true;
      queue[queued++] = target;
    }
  }
}

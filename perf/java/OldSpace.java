/** The twins of perf/pauses/old_space.c. */
final class OldSpace {
  private OldSpace() {}

  static final class Empty extends Workload.BesideOld {
    private static final int BALLAST_LENGTH = 1000;
    private static final int BALLAST_BYTES = 1024;
    private final int oldBytes;

    Empty(int oldBytes) {
      this.oldBytes = oldBytes;
    }

    @Override
    void buildOld(Builder builder) {
      byte[][] ballast = new byte[oldBytes / BALLAST_BYTES][];
      for (int i = 0; i < ballast.length; i++)
        ballast[i] = builder.newLabelledBytes(BALLAST_LENGTH, i);
      builder.graph = ballast;
    }

    @Override
    void clear(Builder builder) {}

    @Override
    void build(Builder builder) {}

    @Override
    void walk(Builder builder, Census found) {
      found.mix(((byte[][]) builder.graph).length);
    }
  }

  static class DenseCards extends Workload.BesideOld {
    @Override
    void buildOld(Builder builder) {
      builder.graph = new Node[builder.size];
    }

    @Override
    void clear(Builder builder) {
      Node[] table = (Node[]) builder.graph;
      for (int i = 0; i < table.length; i++) if (table[i] != null) table[i] = null;
    }

    @Override
    void build(Builder builder) {
      Node[] table = (Node[]) builder.graph;
      for (int i = 0; i < table.length; i++) table[i] = builder.newNode(i);
    }

    @Override
    void walk(Builder builder, Census found) {
      Node[] table = (Node[]) builder.graph;
      for (int i = 0; i < table.length; i++)
        if (table[i] != null) found.add(Sequence.mix(i, table[i].value));
    }
  }

  static final class SparseCards extends DenseCards {
    private static final int SLOTS_PER_STORE = 128;

    @Override
    void buildOld(Builder builder) {
      builder.graph = new Node[builder.size * SLOTS_PER_STORE];
    }

    @Override
    void build(Builder builder) {
      Node[] table = (Node[]) builder.graph;
      for (int i = 0; i < builder.size; i++)
        table[builder.random.below(table.length)] = builder.newNode(i);
    }
  }

  static final class ObjectCards extends DenseCards {
    private static final int OLD_NODES_PER_CHILD = 100;

    @Override
    void buildOld(Builder builder) {
      super.buildOld(builder);
      super.build(builder);
    }

    @Override
    void clear(Builder builder) {
      for (Node parent : (Node[]) builder.graph) if (parent.left != null) parent.left = null;
    }

    @Override
    void build(Builder builder) {
      Node[] table = (Node[]) builder.graph;
      for (int i = 0; i < table.length / OLD_NODES_PER_CHILD; i++)
        table[builder.random.below(table.length)].left = builder.newNode(i);
    }

    @Override
    void walk(Builder builder, Census found) {
      Node[] table = (Node[]) builder.graph;
      for (int i = 0; i < table.length; i++)
        if (table[i].left != null) found.add(Sequence.mix(i, table[i].left.value));
    }
  }
}

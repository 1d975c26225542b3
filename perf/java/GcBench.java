/** The twin of gcbench in perf/programs/trees.c. */
final class GcBench extends TreeProgram {
  private static final int ARRAY_ELEMENTS_PER_NODE = 4;

  private static final class Tree {
    Tree left;
    Tree right;
    int first;
    int second;
  }

  GcBench(int size, int mutators) {
    super(size, mutators);
  }

  private static Tree bottomUp(int depth) {
    if (depth == 0) return new Tree();
    Tree left = bottomUp(depth - 1);
    Tree right = bottomUp(depth - 1);
    Tree parent = new Tree();
    parent.left = left;
    parent.right = right;
    return parent;
  }

  private static Tree populate(Tree parent, int depth) {
    if (depth == 0) return parent;
    parent.left = new Tree();
    parent.right = new Tree();
    populate(parent.left, depth - 1);
    populate(parent.right, depth - 1);
    return parent;
  }

  private static long count(Tree root) {
    return root.left == null ? 1 : 1 + count(root.left) + count(root.right);
  }

  private static long leftDepth(Tree root) {
    long depth = 0;
    for (; root.left != null; root = root.left) depth++;
    return depth;
  }

  @Override
  long share(int index) {
    long sum = 0;
    for (int depth = LEAST_DEPTH; depth <= deepest; depth += DEPTH_STEP) {
      int trees = shareOf(index, 2 * nodesAt(deepest + 2) / nodesAt(depth));
      for (int i = 0; i < trees; i++) sum += leftDepth(populate(new Tree(), depth));
      for (int i = 0; i < trees; i++) sum += leftDepth(bottomUp(depth));
    }
    return sum;
  }

  @Override
  long run() throws Exception {
    long checksum = leftDepth(bottomUp(deepest + 2));
    Tree longLived = populate(new Tree(), deepest);
    double[] array = new double[ARRAY_ELEMENTS_PER_NODE * nodesAt(deepest)];
    for (int i = 0; i < array.length / 2; i++) array[i] = 1.0 / (i + 1);

    checksum = Sequence.mix(checksum, runShares());
    checksum = Sequence.mix(checksum, count(longLived));
    return Sequence.mix(checksum, (long) (1e9 * array[array.length / 4]));
  }
}

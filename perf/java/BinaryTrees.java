/** The twin of binary-trees in perf/programs/trees.c. */
final class BinaryTrees extends TreeProgram {
  private static final class Tree {
    final Tree left;
    final Tree right;

    Tree(Tree left, Tree right) {
      this.left = left;
      this.right = right;
    }

    long count() {
      return left == null ? 1 : 1 + left.count() + right.count();
    }
  }

  BinaryTrees(int size, int mutators) {
    super(size, mutators);
  }

  private static Tree build(int depth) {
    if (depth == 0) return new Tree(null, null);
    // In locals, because `new` would allocate the parent before its arguments.
    Tree left = build(depth - 1);
    Tree right = build(depth - 1);
    return new Tree(left, right);
  }

  @Override
  long share(int index) {
    long sum = 0;
    for (int depth = LEAST_DEPTH; depth <= deepest; depth += DEPTH_STEP)
      for (int i = shareOf(index, 1 << (deepest - depth + LEAST_DEPTH)); i > 0; i--)
        sum += build(depth).count();
    return sum;
  }

  @Override
  long run() throws Exception {
    long checksum = build(deepest + 1).count();
    Tree longLived = build(deepest);
    checksum = Sequence.mix(checksum, runShares());
    return Sequence.mix(checksum, longLived.count());
  }
}

/** The sizes that the two programs of perf/programs/trees.c share. */
abstract class TreeProgram extends Program {
  static final int LEAST_DEPTH = 4;
  static final int DEPTH_STEP = 2;

  /** That of the long-lived tree. */
  final int deepest;

  TreeProgram(int size, int mutators) {
    super(size, mutators);
    int depth = LEAST_DEPTH;
    while (nodesAt(depth + 1) <= size) depth++;
    deepest = depth;
  }

  static int nodesAt(int depth) {
    return (2 << depth) - 1;
  }
}

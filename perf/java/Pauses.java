/**
 * The twin of perf/pauses/rounds.c. It times nothing: run it with -Xlog:gc, and the pause to read is
 * the one between the lines "step pause" and "step verify".
 *
 * <p>It uses no lambdas, which would add the JDK's own objects to every full collection.
 */
public final class Pauses {
  private static final String USAGE =
      "Usage: Pauses tuned|untuned ROUNDS (young|full WORKLOAD VARIANT SIZE)...";
  private static final int GARBAGE_LENGTH = 1008;
  private static final int GARBAGE_BETWEEN_LOOKS = 64;

  private final boolean young;
  private final String variant;
  private final Workload workload;
  private final Builder builder;

  private Pauses(String suite, String name, String variant, int size) {
    young = suite.equals("young");
    this.variant = variant;
    workload = workloadNamed(name, variant);
    builder = new Builder(size, variant.equals("half-dead"));
  }

  private static Workload workloadNamed(String name, String variant) {
    switch (name) {
      case "tree":
      case "custom":
        return new NodeGraphs.Tree();
      case "list":
        return new NodeGraphs.OneList();
      case "bottom-up":
        return new NodeGraphs.BottomUp();
      case "lists":
        return new NodeGraphs.Lists();
      case "scattered":
        return new NodeGraphs.Wired(NodeGraphs.Wiring.BY_LEVELS, true);
      case "graph":
        return new NodeGraphs.Wired(NodeGraphs.Wiring.AT_RANDOM, true);
      case "levels":
        return new NodeGraphs.Wired(NodeGraphs.Wiring.BY_LEVELS, false);
      case "in-order":
        return new NodeGraphs.Wired(NodeGraphs.Wiring.IN_ORDER, false);
      case "ring":
        return new NodeGraphs.Wired(NodeGraphs.Wiring.AS_RING, false);
      case "map":
      case "promote":
        return new MapGraph();
      case "wide":
        return new WideGraph();
      case "bytes":
        return new BytesGraph();
      case "empty":
        return new OldSpace.Empty(variant.equals("large-old") ? 1 << 30 : 1 << 20);
      case "cards-sparse":
        return new OldSpace.SparseCards();
      case "cards-dense":
        return new OldSpace.DenseCards();
      case "cards-objects":
        return new OldSpace.ObjectCards();
      case "stacks":
        return Stacks.workload(variant);
      case "strings":
        return new Strings();
      default:
        throw new IllegalArgumentException("no workload ".concat(name));
    }
  }

  private static long usedBytes() {
    Runtime runtime = Runtime.getRuntime();
    while (true) {
      long total = runtime.totalMemory();
      long free = runtime.freeMemory();
      if (total == runtime.totalMemory()) return total - free;
    }
  }

  /** Allocates garbage until a collection makes the heap emptier. */
  private static void fillEden() {
    long before;
    long after = usedBytes();
    do {
      for (int i = 0; i < GARBAGE_BETWEEN_LOOKS; i++) Builder.newGarbage(GARBAGE_LENGTH);
      before = after;
      after = usedBytes();
    } while (after >= before);
  }

  private void emptyYoungSpace() {
    if (workload instanceof Workload.BesideOld) {
      ((Workload.BesideOld) workload).clear(builder);
      fillEden();
    } else {
      builder.graph = null;
      System.gc();
    }
  }

  private void buildGraph() {
    builder.restartSequences();
    System.out.println("step build");
    workload.build(builder);
    if (variant.equals("half-dead") || variant.equals("compact")) {
      System.out.println("step age");
      System.gc();
      builder.dropTwins();
    }
  }

  private void run(boolean tuned, int rounds) {
    if (workload instanceof Workload.BesideOld) {
      if (tuned) System.gc();
      ((Workload.BesideOld) workload).buildOld(builder);
      System.gc();
    }
    for (int round = 0; round < rounds; round++) {
      System.out.println("step empty");
      if (round == 0 || !variant.equals("compact")) {
        if (round > 0 || tuned) emptyYoungSpace();
        buildGraph();
      }
      System.out.println("step pause");
      if (young) fillEden();
      else System.gc();
      System.out.println("step verify");
      Census found = new Census();
      workload.walk(builder, found);
      Markers.print("objects ", found.objects);
      Markers.print("checksum ", found.checksum);
    }
    builder.graph = null;
    workload.release();
  }

  public static void main(String[] args) {
    if (args.length < 2 || args.length % 4 != 2) {
      System.err.println(USAGE);
      System.exit(2);
    }
    for (int next = 2; next < args.length; next += 4) {
      Markers.print("row ", next / 4);
      new Pauses(args[next], args[next + 1], args[next + 2], Integer.parseInt(args[next + 3]))
          .run(args[0].equals("tuned"), Integer.parseInt(args[1]));
    }
  }
}

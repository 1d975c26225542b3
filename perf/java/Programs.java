import java.util.Arrays;

/**
 * The twin of perf/programs/runner.c. Run it with -Xlog:gc: the pauses of a run are those between the
 * lines "step run" and "step report".
 */
public final class Programs {
  private static final String USAGE = "Usage: Programs PROGRAM SIZE MUTATORS RUNS [FILE...]";

  private Programs() {}

  private static Program programNamed(String name, int size, int mutators, String[] paths)
      throws Exception {
    switch (name) {
      case "gcbench":
        return new GcBench(size, mutators);
      case "binary-trees":
        return new BinaryTrees(size, mutators);
      case "splay":
        return new Splay(size, mutators);
      case "lru":
        return new Lru(size, mutators);
      case "queue":
        return new MessageQueue(size, mutators);
      case "index":
        return Index.of(paths, mutators);
      default:
        throw new IllegalArgumentException("no program ".concat(name));
    }
  }

  public static void main(String[] args) {
    if (args.length < 4) {
      System.err.println(USAGE);
      System.exit(2);
    }
    try {
      String[] paths = Arrays.copyOfRange(args, 4, args.length);
      Program program =
          programNamed(args[0], Integer.parseInt(args[1]), Integer.parseInt(args[2]), paths);
      Markers.print("row ", 0);
      for (int runs = Integer.parseInt(args[3]); runs > 0; runs--) {
        System.out.println("step run");
        long start = System.nanoTime();
        long checksum = program.run();
        long wall = System.nanoTime() - start;
        System.out.println("step report");
        Markers.print("wall_ns ", wall);
        Markers.print("checksum ", checksum);
      }
    } catch (Throwable cause) {
      Program.fail(cause);
    }
  }
}

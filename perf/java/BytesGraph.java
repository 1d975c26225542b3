/** The twin of perf/pauses/bytes.c. */
final class BytesGraph extends Workload {
  private static final int UNIT = 64;
  private static final int OCTAVES = 8;

  private static int nextLength(Sequence random) {
    int shortest = UNIT << random.below(OCTAVES);
    while (true) {
      int length = shortest + random.below(shortest);
      if (random.below(length) < shortest) return length;
    }
  }

  @Override
  void build(Builder builder) {
    int count = 0;
    for (long total = 0; total < (long) builder.size * UNIT; count++)
      total += nextLength(builder.random);
    builder.restartSequences();

    byte[][] table = new byte[count][];
    for (int i = 0; i < count; i++)
      table[i] = builder.newLabelledBytes(nextLength(builder.random), i);
    builder.graph = table;
  }

  @Override
  void walk(Builder builder, Census found) {
    byte[][] table = (byte[][]) builder.graph;
    found.add(table.length);
    for (byte[] array : table) found.addBytes(array);
  }
}

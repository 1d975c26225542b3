/** The twin of perf/pauses/map.c. */
final class MapGraph extends Workload {
  private static final int OBJECTS_PER_ENTRY = 4;
  private static final int SHORTEST_KEY = 8;
  private static final int KEY_LENGTHS = 24;
  private static final int DEAD_LENGTH = 64;

  private static final class Key {
    byte[] bytes;
    int hash;
  }

  private static final class Box {
    long value;
  }

  private static final class Entry {
    Key key;
    Box value;
    Entry next;
  }

  @Override
  void build(Builder builder) {
    Entry[] table = new Entry[builder.size / OBJECTS_PER_ENTRY];
    for (int i = 0; i < table.length; i++) {
      int length = SHORTEST_KEY + builder.random.below(KEY_LENGTHS);
      int bucket = builder.random.below(table.length);
      while (builder.wantsTwin()) builder.doom(new Entry());
      Entry entry = new Entry();
      while (builder.wantsTwin()) builder.doom(new Key());
      entry.key = new Key();
      entry.key.bytes = builder.newLabelledBytes(length, i);
      while (builder.wantsTwin()) builder.doom(new Box());
      entry.value = new Box();
      entry.key.hash = bucket;
      entry.value.value = i;
      entry.next = table[bucket];
      table[bucket] = entry;
      Builder.newGarbage(DEAD_LENGTH);
    }
    builder.graph = table;
  }

  @Override
  void walk(Builder builder, Census found) {
    Entry[] table = (Entry[]) builder.graph;
    found.add(table.length);
    for (int bucket = 0; bucket < table.length; bucket++) {
      for (Entry entry = table[bucket]; entry != null; entry = entry.next) {
        found.add(bucket);
        found.add(entry.key.hash);
        found.addBytes(entry.key.bytes);
        found.add(entry.value.value);
      }
    }
  }
}

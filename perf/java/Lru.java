/** The twin of perf/programs/lru.c. */
final class Lru extends Program {
  private static final int OBJECTS_PER_ENTRY = 2;
  private static final int REQUESTS_PER_ENTRY = 10;
  private static final int SHORTEST_VALUE = 32;
  private static final int VALUE_LENGTHS = 128;

  private static final class Entry {
    Entry chain;
    Entry newer;
    Entry older;
    byte[] value;
    long key;

    void unlink() {
      newer.older = older;
      older.newer = newer;
    }
  }

  private static final class Cache {
    private final Entry[] buckets;
    private final Entry ends;
    private int count;

    Cache(int capacity) {
      buckets = new Entry[capacity];
      ends = new Entry();
      ends.newer = ends.older = ends;
    }

    private int bucketOf(long key) {
      return (int) (((key * 0x9e3779b1L & 0xffffffffL) * buckets.length) >>> 32);
    }

    private void linkAsNewest(Entry entry) {
      entry.older = ends.older;
      entry.newer = ends;
      entry.older.newer = entry;
      ends.older = entry;
    }

    private void evictOldest() {
      Entry oldest = ends.newer;
      oldest.unlink();
      int bucket = bucketOf(oldest.key);
      if (buckets[bucket] == oldest) {
        buckets[bucket] = oldest.chain;
      } else {
        Entry before = buckets[bucket];
        while (before.chain != oldest) before = before.chain;
        before.chain = oldest.chain;
      }
      oldest.chain = oldest.newer = oldest.older = null;
      count--;
    }

    private Entry add(int key) {
      if (count == buckets.length) evictOldest();
      byte[] value = new byte[SHORTEST_VALUE + key % VALUE_LENGTHS];
      value[0] = (byte) (key % 127);
      Entry entry = new Entry();
      int bucket = bucketOf(key);
      entry.key = key;
      entry.value = value;
      entry.chain = buckets[bucket];
      buckets[bucket] = entry;
      count++;
      return entry;
    }

    long serve(int key) {
      Entry entry = buckets[bucketOf(key)];
      while (entry != null && entry.key != key) entry = entry.chain;
      boolean hit = entry != null;
      if (hit) entry.unlink();
      else entry = add(key);
      linkAsNewest(entry);
      return 2L * (entry.value[0] + entry.value.length) + (hit ? 1 : 0);
    }
  }

  Lru(int size, int mutators) {
    super(size, mutators);
  }

  @Override
  long share(int index) {
    int capacity = shareOf(index, size / OBJECTS_PER_ENTRY);
    Cache cache = new Cache(capacity);
    Sequence random = new Sequence(index + 1);
    long checksum = 0;
    for (int i = 0; i < capacity * REQUESTS_PER_ENTRY; i++)
      checksum = Sequence.mix(checksum, cache.serve(random.below(2 * capacity)));
    return checksum;
  }
}

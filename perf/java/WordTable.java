import java.util.Arrays;

/** The twin of perf/programs/word_table.c. */
final class WordTable {
  private static final int FIRST_BUCKETS = 256;
  private static final Word[] NO_BUCKETS = {};

  static final class Posting {
    Posting next;
    int file;
    int count;
  }

  static final class Word {
    Word next;
    byte[] text;
    Posting postings;
    long count;
    long hash;
  }

  Word[] buckets = NO_BUCKETS;
  private int count;

  static long hash(byte[] text) {
    long hash = 0xcbf29ce484222325L;
    for (byte next : text) hash = (hash ^ (next & 0xff)) * 0x100000001b3L;
    return hash ^ (hash >>> 32);
  }

  Word findOrAdd(byte[] text, long hash) {
    if (count != 0)
      for (Word found = buckets[(int) hash & (buckets.length - 1)]; found != null; found = found.next)
        if (found.hash == hash && Arrays.equals(found.text, text)) return found;
    if (count++ == buckets.length) grow();
    Word added = new Word();
    added.text = text;
    added.hash = hash;
    link(added);
    return added;
  }

  private void link(Word linked) {
    int bucket = (int) linked.hash & (buckets.length - 1);
    linked.next = buckets[bucket];
    buckets[bucket] = linked;
  }

  private void grow() {
    Word[] old = buckets;
    buckets = new Word[Math.max(2 * old.length, FIRST_BUCKETS)];
    for (Word moved : old) {
      while (moved != null) {
        Word next = moved.next;
        link(moved);
        moved = next;
      }
    }
  }
}

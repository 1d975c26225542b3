package java.util;

public class BitSet {
  private long[] words;

  public BitSet() {
    this(64);
  }

  public BitSet(int bits) {
    words = new long[(bits + 63) / 64];
  }

  public boolean get(int index) {
    return index >> 6 < words.length && (words[index >> 6] >>> index & 1) != 0;
  }

  public void set(int index) {
    if (index >> 6 >= words.length) words = Arrays.copyOf(words, 2 * (index >> 6) + 1);
    words[index >> 6] |= 1L << index;
  }

  public void set(int index, boolean value) {
    if (value) set(index);
    else clear(index);
  }

  public void set(int from, int to) {
    for (int i = from; i < to; i++) set(i);
  }

  public void flip(int index) {
    set(index, !get(index));
  }

  public void clear(int index) {
    if (get(index)) words[index >> 6] ^= 1L << index;
  }

  public void clear() {
    Arrays.fill(words, 0);
  }

  public int size() {
    return 64 * words.length;
  }

  public boolean isEmpty() {
    return cardinality() == 0;
  }

  public int cardinality() {
    int count = 0;
    for (long word : words) count += Long.bitCount(word);
    return count;
  }

  public int nextSetBit(int from) {
    for (int i = from; i < size(); i++) if (get(i)) return i;
    return -1;
  }

  public int nextClearBit(int from) {
    while (get(from)) from++;
    return from;
  }

  public String toString() {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    for (int i = nextSetBit(0); i >= 0; i = nextSetBit(i + 1)) text.add("" + i);
    return text.toString();
  }
}

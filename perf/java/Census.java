/** What a walk found among the objects that a pause workload built. */
final class Census {
  long checksum;
  long objects;

  void mix(long value) {
    checksum = Sequence.mix(checksum, value);
  }

  void add(long value) {
    mix(value);
    objects++;
  }

  void addBytes(byte[] array) {
    add((long) array.length << 16 | array[0] << 8 | array[array.length - 1]);
  }
}

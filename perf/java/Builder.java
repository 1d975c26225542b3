/** What the pause workloads allocate with: the twin of perf/pauses/builder.c. */
final class Builder {
  private static final int DOOMED_CHUNK = 512;

  /** Garbage passes through here, so that the compiler cannot leave it out. */
  private static volatile byte[] sink;

  final int size;
  Sequence random;
  Object graph;

  private final boolean withTwins;
  private Sequence twinRandom;
  private Object[] doomed;
  private int doomedUsed;

  Builder(int size, boolean withTwins) {
    this.size = size;
    this.withTwins = withTwins;
  }

  void restartSequences() {
    random = new Sequence(1);
    twinRandom = new Sequence(2);
  }

  /** Whether to allocate, and doom, one more twin of the next live object. */
  boolean wantsTwin() {
    return withTwins && twinRandom.below(2) == 0;
  }

  void doom(Object twin) {
    if (doomed == null || doomedUsed == DOOMED_CHUNK) {
      Object[] chunk = new Object[DOOMED_CHUNK];
      chunk[0] = doomed;
      doomed = chunk;
      doomedUsed = 1;
    }
    doomed[doomedUsed++] = twin;
  }

  void dropTwins() {
    doomed = null;
  }

  Node newNode(int value) {
    while (wantsTwin()) doom(new Node());
    Node made = new Node();
    made.value = value;
    return made;
  }

  byte[] newLabelledBytes(int length, int label) {
    while (wantsTwin()) doom(new byte[length]);
    byte[] array = new byte[length];
    array[0] = array[length - 1] = (byte) (label & 127);
    return array;
  }

  static void newGarbage(int length) {
    sink = new byte[length];
    sink = null;
  }
}

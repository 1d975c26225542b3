/** The twin of perf/programs/splay.c. */
final class Splay extends Program {
  private static final int PAYLOAD_DEPTH = 4;
  private static final int NUMBERS_LENGTH = 40;
  private static final int TEXT_LENGTH = 24;
  private static final int STEPS_PER_NODE = 12;
  private static final int OBJECTS_PER_NODE = 64;
  private static final int KEYS = 1 << 30;

  private static final class Payload {
    Object left;
    Object right;
  }

  private static final class SplayNode {
    SplayNode left;
    SplayNode right;
    Payload value;
    long key;
  }

  Splay(int size, int mutators) {
    super(size, mutators);
  }

  private static Payload newPayload(int depth, long key) {
    Payload made = new Payload();
    if (depth == 0) {
      made.left = new byte[NUMBERS_LENGTH];
      byte[] text = new byte[TEXT_LENGTH];
      text[0] = (byte) (key & 127);
      made.right = text;
    } else {
      made.left = newPayload(depth - 1, key);
      made.right = newPayload(depth - 1, key + depth);
    }
    return made;
  }

  private static long labelOf(Payload value) {
    for (int depth = PAYLOAD_DEPTH; depth > 0; depth--) value = (Payload) value.right;
    return ((byte[]) value.right)[0];
  }

  private static SplayNode splay(SplayNode root, long key) {
    SplayNode sides = new SplayNode();
    SplayNode smaller = sides;
    SplayNode larger = sides;
    while (key != root.key) {
      SplayNode child = key < root.key ? root.left : root.right;
      if (child == null) break;
      if (key < root.key) {
        if (key < child.key && child.left != null) {
          root.left = child.right;
          child.right = root;
          root = child;
        }
        larger.left = root;
        larger = root;
        root = root.left;
      } else {
        if (key > child.key && child.right != null) {
          root.right = child.left;
          child.left = root;
          root = child;
        }
        smaller.right = root;
        smaller = root;
        root = root.right;
      }
    }
    smaller.right = root.left;
    larger.left = root.right;
    root.left = sides.right;
    root.right = sides.left;
    return root;
  }

  private static SplayNode insertRandom(SplayNode root, Sequence random) {
    long key = random.below(KEYS);
    while (root != null && (root = splay(root, key)).key == key) key = random.below(KEYS);

    Payload value = newPayload(PAYLOAD_DEPTH, key);
    SplayNode made = new SplayNode();
    made.key = key;
    made.value = value;
    if (root != null && key < root.key) {
      made.left = root.left;
      made.right = root;
      root.left = null;
    } else if (root != null) {
      made.right = root.right;
      made.left = root;
      root.right = null;
    }
    return made;
  }

  @Override
  long share(int index) {
    int nodes = shareOf(index, size / OBJECTS_PER_NODE);
    Sequence random = new Sequence(index + 1);
    SplayNode root = null;
    for (int i = 0; i < nodes; i++) root = insertRandom(root, random);

    long checksum = 0;
    for (int step = 0; step < nodes * STEPS_PER_NODE; step++) {
      root = insertRandom(root, random);
      SplayNode removed = root;
      if (root.left == null) {
        root = root.right;
      } else {
        removed = splay(root.left, root.key);
        root.left = removed.left;
      }
      checksum = Sequence.mix(checksum, removed.key + labelOf(removed.value));
    }
    return checksum;
  }
}

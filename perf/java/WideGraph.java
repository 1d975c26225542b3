import java.util.Arrays;

/** The twin of perf/pauses/wide.c. The types are in Wide.java. */
final class WideGraph extends Workload {
  private static final int RECENT = 64;

  private Wide[] recent;
  private int made;
  private Sequence random;

  /** One of the objects allocated last. */
  Wide pick() {
    return recent[random.below(RECENT)];
  }

  @Override
  void build(Builder builder) {
    recent = new Wide[RECENT];
    made = 0;
    random = builder.random;
    builder.graph = subtree(builder, 0);
    Arrays.fill(recent, null);
  }

  private Wide subtree(Builder builder, int index) {
    if (index >= builder.size) return null;
    int type = random.below(Wide.TYPE_COUNT);
    while (builder.wantsTwin()) builder.doom(Wide.ofType(type));
    Wide parent = Wide.ofType(type);
    parent.id = (long) index * Wide.TYPE_COUNT + type;
    parent.link(this);
    recent[made++ % RECENT] = parent;
    parent.left = subtree(builder, 2 * index + 1);
    parent.right = subtree(builder, 2 * index + 2);
    return parent;
  }

  @Override
  void walk(Builder builder, Census found) {
    walkSubtree(found, (Wide) builder.graph);
  }

  private static void walkSubtree(Census found, Wide parent) {
    if (parent == null) return;
    found.add(parent.id + parent.linkedIds());
    walkSubtree(found, parent.left);
    walkSubtree(found, parent.right);
  }
}

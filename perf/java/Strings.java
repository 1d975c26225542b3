/** The twin of perf/pauses/strings.c. */
final class Strings extends Workload.BesideOld {
  private static final int YOUNG_STRINGS = 1000;
  private static final int TEXT_LENGTH = 8;

  private final char[] text = new char[TEXT_LENGTH];

  private void internRange(Builder builder, int first, int count) {
    String[] strings = (String[]) builder.graph;
    for (int number = first; number < first + count; number++) {
      for (int i = 0; i < TEXT_LENGTH; i++) text[i] = (char) ('a' + ((number >> (4 * i)) & 15));
      strings[number] = new String(text).intern();
    }
  }

  @Override
  void buildOld(Builder builder) {
    builder.graph = new String[builder.size + YOUNG_STRINGS];
    internRange(builder, 0, builder.size);
  }

  @Override
  void clear(Builder builder) {
    String[] strings = (String[]) builder.graph;
    for (int i = builder.size; i < strings.length; i++) strings[i] = null;
  }

  @Override
  void build(Builder builder) {
    internRange(builder, builder.size, YOUNG_STRINGS);
  }

  @Override
  void walk(Builder builder, Census found) {
    String[] strings = (String[]) builder.graph;
    for (int i = builder.size; i < strings.length; i++)
      found.add(Sequence.mix(strings[i].charAt(0), strings[i].charAt(1)));
  }
}

/** The lines that scripts/compare reads. */
final class Markers {
  private Markers() {}

  /** One write, so that no line of the log can land inside it. */
  static void print(String name, long value) {
    System.out.println(name.concat(Long.toString(value)));
  }
}

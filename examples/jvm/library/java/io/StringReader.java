package java.io;

public class StringReader extends Reader {
  private final String text;
  private int position;

  public StringReader(String text) {
    this.text = text;
  }

  public int read(char[] chars, int start, int count) {
    if (position == text.length()) return -1;
    count = Math.min(count, text.length() - position);
    text.getChars(position, position += count, chars, start);
    return count;
  }

  public void close() {}
}

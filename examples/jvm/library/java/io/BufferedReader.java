package java.io;

public class BufferedReader extends Reader {
  private final Reader in;
  private final char[] buffer;
  private int position, end;
  private boolean afterReturn;

  public BufferedReader(Reader in) {
    this(in, 8192);
  }

  public BufferedReader(Reader in, int capacity) {
    this.in = in;
    buffer = new char[capacity];
  }

  public int read() throws IOException {
    if (position >= end) {
      end = in.read(buffer);
      position = 0;
    }
    int c = position < end ? buffer[position++] : -1;
    boolean skipped = afterReturn && c == '\n';
    afterReturn = false;
    return skipped ? read() : c;
  }

  public int read(char[] chars, int start, int count) throws IOException {
    int done = 0;
    for (int c; done < count && (done == 0 || position < end) && (c = read()) >= 0; done++)
      chars[start + done] = (char) c;
    return done == 0 && count > 0 ? -1 : done;
  }

  public String readLine() throws IOException {
    StringBuilder line = new StringBuilder();
    int c = read();
    if (c < 0) return null;
    for (; c >= 0 && c != '\n' && c != '\r'; c = read()) line.append((char) c);
    afterReturn = c == '\r';
    return line.toString();
  }

  public void close() throws IOException {
    in.close();
  }
}

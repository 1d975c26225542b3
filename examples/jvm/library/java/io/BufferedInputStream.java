package java.io;

public class BufferedInputStream extends InputStream {
  private final InputStream in;
  private final byte[] buffer;
  private int position, end;

  public BufferedInputStream(InputStream in) {
    this(in, 8192);
  }

  public BufferedInputStream(InputStream in, int capacity) {
    this.in = in;
    buffer = new byte[capacity];
  }

  public int read() throws IOException {
    if (position >= end) {
      end = in.read(buffer);
      position = 0;
    }
    return position < end ? buffer[position++] & 0xff : -1;
  }

  public void close() throws IOException {
    in.close();
  }
}

package java.io;

public class BufferedOutputStream extends OutputStream {
  private final OutputStream out;
  private final int capacity;
  private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();

  public BufferedOutputStream(OutputStream out) {
    this(out, 8192);
  }

  public BufferedOutputStream(OutputStream out, int capacity) {
    this.out = out;
    this.capacity = capacity;
  }

  public void write(int value) throws IOException {
    write(new byte[] {(byte) value});
  }

  public synchronized void write(byte[] bytes, int start, int count) throws IOException {
    buffer.write(bytes, start, count);
    if (buffer.size() >= capacity) flush();
  }

  public synchronized void flush() throws IOException {
    buffer.writeTo(out);
    buffer.reset();
    out.flush();
  }

  public void close() throws IOException {
    flush();
    out.close();
  }
}

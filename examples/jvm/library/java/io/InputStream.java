package java.io;

public abstract class InputStream implements Closeable {
  public abstract int read() throws IOException;

  public int read(byte[] bytes) throws IOException {
    return read(bytes, 0, bytes.length);
  }

  public int read(byte[] bytes, int start, int count) throws IOException {
    int done = 0;
    for (int next; done < count && (next = read()) >= 0; done++) bytes[start + done] = (byte) next;
    return done == 0 && count > 0 ? -1 : done;
  }

  public long transferTo(OutputStream out) throws IOException {
    byte[] buffer = new byte[8192];
    long total = 0;
    for (int count; (count = read(buffer)) >= 0; total += count) out.write(buffer, 0, count);
    return total;
  }

  public byte[] readAllBytes() throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    transferTo(all);
    return all.toByteArray();
  }

  public int available() throws IOException {
    return 0;
  }

  public void close() throws IOException {}
}

package java.io;

import java.util.Arrays;

public class ByteArrayOutputStream extends OutputStream {
  protected byte[] buf;
  protected int count;

  public ByteArrayOutputStream() {
    this(32);
  }

  public ByteArrayOutputStream(int capacity) {
    buf = new byte[capacity];
  }

  private void reserve(int more) {
    if (more > buf.length - count) buf = Arrays.copyOf(buf, Math.max(count + more, 2 * count));
  }

  public void write(int value) {
    reserve(1);
    buf[count++] = (byte) value;
  }

  public void write(byte[] bytes, int start, int length) {
    reserve(length);
    System.arraycopy(bytes, start, buf, count, length);
    count += length;
  }

  public void writeBytes(byte[] bytes) {
    write(bytes, 0, bytes.length);
  }

  public void writeTo(OutputStream out) throws IOException {
    out.write(buf, 0, count);
  }

  public int size() {
    return count;
  }

  public void reset() {
    count = 0;
  }

  public byte[] toByteArray() {
    return Arrays.copyOf(buf, count);
  }

  public String toString() {
    return new String(buf, 0, count);
  }
}

package java.io;

public class DataOutputStream extends OutputStream {
  private final OutputStream out;

  public DataOutputStream(OutputStream out) {
    this.out = out;
  }

  public void write(int value) throws IOException {
    out.write(value);
  }

  public final void writeByte(int value) throws IOException {
    write(value);
  }

  public final void writeShort(int value) throws IOException {
    write(value >> 8);
    write(value);
  }

  public final void writeInt(int value) throws IOException {
    writeShort(value >> 16);
    writeShort(value);
  }

  public final void writeLong(long value) throws IOException {
    writeInt((int) (value >> 32));
    writeInt((int) value);
  }

  public final void writeUTF(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (char c : text.toCharArray()) {
      if (c != 0 && c < 0x80) {
        bytes.write(c);
        continue;
      }
      bytes.write(c < 0x800 ? 0xc0 | c >> 6 : 0xe0 | c >> 12);
      if (c >= 0x800) bytes.write(0x80 | c >> 6 & 0x3f);
      bytes.write(0x80 | c & 0x3f);
    }
    if (bytes.size() > 0xffff)
      throw new IOException("encoded string too long: " + bytes.size() + " bytes");
    writeShort(bytes.size());
    bytes.writeTo(out);
  }

  public void flush() throws IOException {
    out.flush();
  }

  public void close() throws IOException {
    out.close();
  }
}

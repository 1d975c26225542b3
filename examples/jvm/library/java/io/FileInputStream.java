package java.io;

import java.util.Objects;
import scav.Posix;

public class FileInputStream extends InputStream {
  private int descriptor;

  /** For java.lang.System. */
  public FileInputStream(int descriptor) {
    this.descriptor = descriptor;
  }

  public FileInputStream(String path) throws FileNotFoundException {
    this(Posix.openFile(path, Posix.READ));
  }

  public FileInputStream(File file) throws FileNotFoundException {
    this(file.getPath());
  }

  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one) < 0 ? -1 : one[0] & 0xff;
  }

  public int read(byte[] bytes, int start, int count) throws IOException {
    Objects.checkFromIndexSize(start, count, bytes.length);
    int done = Posix.check(Posix.read(descriptor, bytes, start, count));
    return done == 0 && count > 0 ? -1 : done;
  }

  public synchronized void close() {
    Posix.close(descriptor);
    descriptor = -1;
  }
}

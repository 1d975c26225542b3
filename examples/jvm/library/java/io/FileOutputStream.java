package java.io;

import java.util.Objects;
import scav.Posix;

public class FileOutputStream extends OutputStream {
  private int descriptor;

  /** For java.lang.System. */
  public FileOutputStream(int descriptor) {
    this.descriptor = descriptor;
  }

  public FileOutputStream(String path) throws FileNotFoundException {
    this(path, false);
  }

  public FileOutputStream(String path, boolean append) throws FileNotFoundException {
    this(Posix.openFile(path, append ? Posix.APPEND : Posix.WRITE));
  }

  public FileOutputStream(File file) throws FileNotFoundException {
    this(file.getPath());
  }

  public void write(int value) throws IOException {
    write(new byte[] {(byte) value});
  }

  public void write(byte[] bytes, int start, int count) throws IOException {
    Objects.checkFromIndexSize(start, count, bytes.length);
    for (int done = 0; done < count; )
      done += Posix.check(Posix.write(descriptor, bytes, start + done, count - done));
  }

  public synchronized void close() throws IOException {
    int open = descriptor;
    descriptor = -1;
    if (open >= 0) Posix.check(Posix.close(open));
  }
}

package scav;

import java.io.FileNotFoundException;
import java.io.IOException;

/** System calls. Each returns a negative errno if it fails. Paths are in UTF-8. */
public final class Posix {
  public static final int READ = 0, WRITE = 1, APPEND = 2;

  public static int openFile(String path, int mode) throws FileNotFoundException {
    int descriptor = open(path.getBytes(), mode);
    if (descriptor < 0) throw new FileNotFoundException(path + " (" + describe(-descriptor) + ")");
    return descriptor;
  }

  public static int check(int result) throws IOException {
    if (result < 0) throw new IOException(describe(-result));
    return result;
  }

  public static native int read(int descriptor, byte[] bytes, int start, int count);

  public static native int write(int descriptor, byte[] bytes, int start, int count);

  public static native int close(int descriptor);

  /** The size of a file, or Long.MAX_VALUE for a folder. */
  public static native long size(byte[] path);

  /** The names in a folder, or null. */
  public static native String[] list(byte[] path);

  /** The absolute path without links, or null if there is no such file. */
  public static native String canonical(byte[] path);

  private static native int open(byte[] path, int mode);

  private static native String describe(int errno);
}

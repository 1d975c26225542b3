package java.io;

import java.nio.file.Path;
import scav.Posix;

public class File implements Comparable<File> {
  public static final String separator = "/", pathSeparator = ":";
  public static final char separatorChar = '/';
  private final String path;

  public File(String path) {
    this.path =
        path.length() > 1 && path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
  }

  public File(String parent, String child) {
    this(
        parent == null || parent.isEmpty()
            ? child
            : parent.endsWith("/") ? parent + child : parent + "/" + child);
  }

  public File(File parent, String child) {
    this(parent == null ? null : parent.path, child);
  }

  public String getPath() {
    return path;
  }

  public String getName() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  public Path toPath() {
    return Path.of(path);
  }

  public File getCanonicalFile() {
    return new File(getCanonicalPath());
  }

  public String getCanonicalPath() {
    String found = Posix.canonical(path.getBytes());
    if (found != null) return found;
    int slash = path.lastIndexOf('/');
    return new File(
            new File(slash < 0 ? "." : path.substring(0, slash + 1)).getCanonicalPath(), getName())
        .path;
  }

  private long size() {
    return Posix.size(path.getBytes());
  }

  public boolean exists() {
    return size() >= 0;
  }

  public boolean isDirectory() {
    return size() == Long.MAX_VALUE;
  }

  public boolean isFile() {
    return exists() && !isDirectory();
  }

  public long length() {
    return isFile() ? size() : 0;
  }

  public String[] list() {
    return Posix.list(path.getBytes());
  }

  public File[] listFiles() {
    String[] names = list();
    if (names == null) return null;
    File[] files = new File[names.length];
    for (int i = 0; i < files.length; i++) files[i] = new File(this, names[i]);
    return files;
  }

  public int compareTo(File other) {
    return path.compareTo(other.path);
  }

  public boolean equals(Object other) {
    return other instanceof File file && path.equals(file.path);
  }

  public int hashCode() {
    return path.hashCode();
  }

  public String toString() {
    return path;
  }
}

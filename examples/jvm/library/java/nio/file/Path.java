package java.nio.file;

import java.io.File;

public interface Path {
  File toFile();

  default Path resolve(String child) {
    return child.startsWith("/") ? of(child) : of(toString(), child);
  }

  static Path of(String first, String... more) {
    File joined = new File(first);
    for (String name : more) joined = new File(joined, name);
    File file = joined;
    return new Path() {
      public File toFile() {
        return file;
      }

      public String toString() {
        return file.getPath();
      }
    };
  }
}

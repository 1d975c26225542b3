package java.nio.file;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;

public final class Files {
  public static byte[] readAllBytes(Path path) throws IOException {
    InputStream in = new FileInputStream(path.toFile());
    try {
      return in.readAllBytes();
    } finally {
      in.close();
    }
  }

  public static String readString(Path path) throws IOException {
    return new String(readAllBytes(path));
  }

  public static List<String> readAllLines(Path path) throws IOException {
    BufferedReader reader = new BufferedReader(new StringReader(readString(path)));
    List<String> lines = new ArrayList<>();
    for (String line; (line = reader.readLine()) != null; ) lines.add(line);
    return lines;
  }
}

import java.io.*;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Files in the working folder, and standard input. */
public class Streams {
  public static void main(String[] args) throws IOException {
    try (PrintStream out =
        new PrintStream(new BufferedOutputStream(new FileOutputStream("lines.txt")))) {
      for (int i = 0; i < Check.size(3000, 3); i++) out.printf("line %d \u00e9\r\n", i);
      out.print("no end");
    }
    File file = new File(".", "lines.txt");
    Check.show(
        file.length(),
        file.isFile(),
        Arrays.asList(new File(".").list()).contains(file.getName()),
        file.getCanonicalFile().getName(),
        Files.readAllLines(file.toPath()).hashCode(),
        Arrays.hashCode(Files.readAllBytes(Path.of("lines.txt"))));
    Check.fails(() -> new FileInputStream("absent.txt"));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream data = new DataOutputStream(bytes);
    data.writeLong(-2);
    data.writeUTF("a\0\u4e16");
    Check.show(Arrays.toString(bytes.toByteArray()));
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = in.readLine()) != null; ) Check.show("read", line);
  }
}

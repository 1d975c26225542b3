package java.io;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

public class InputStreamReader extends Reader {
  private final InputStream in;
  private final Charset charset;
  private Reader line = new StringReader("");

  public InputStreamReader(InputStream in) {
    this(in, StandardCharsets.UTF_8);
  }

  public InputStreamReader(InputStream in, String charset) {
    this(in, Charset.forName(charset));
  }

  public InputStreamReader(InputStream in, Charset charset) {
    this.in = new BufferedInputStream(in);
    this.charset = charset;
  }

  /** Decodes a line at a time, so that no character is cut in two. */
  public int read(char[] chars, int start, int count) throws IOException {
    int done = line.read(chars, start, count);
    if (done >= 0) return done;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int next = 0; next != '\n' && (next = in.read()) >= 0; ) bytes.write(next);
    line = new StringReader(new String(bytes.toByteArray(), charset));
    return line.read(chars, start, count);
  }

  public void close() throws IOException {
    in.close();
  }
}

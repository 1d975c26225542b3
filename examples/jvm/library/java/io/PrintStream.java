package java.io;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;

/** Writes UTF-8. A line goes out in one write, so it stays whole beside the collector's log. */
public class PrintStream extends OutputStream implements Appendable {
  private final OutputStream out;
  private final boolean flushes;
  private boolean failed;

  public PrintStream(OutputStream out) {
    this(out, false);
  }

  public PrintStream(OutputStream out, boolean flushes) {
    this.out = out;
    this.flushes = flushes;
  }

  public PrintStream(OutputStream out, boolean flushes, String charset) {
    this(out, flushes);
    if (Charset.forName(charset) != StandardCharsets.UTF_8)
      throw new UnsupportedOperationException("PrintStream writes only UTF-8, not " + charset);
  }

  public PrintStream(String path) throws FileNotFoundException {
    this(new FileOutputStream(path));
  }

  public PrintStream(File file) throws FileNotFoundException {
    this(file.getPath());
  }

  public PrintStream(OutputStream out, boolean flushes, Charset charset) {
    this(out, flushes, charset.name());
  }

  public void write(int value) {
    write(new byte[] {(byte) value}, 0, 1);
  }

  public synchronized void write(byte[] bytes, int start, int count) {
    try {
      out.write(bytes, start, count);
      if (flushes) out.flush();
    } catch (IOException e) {
      failed = true;
    }
  }

  public synchronized void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      failed = true;
    }
  }

  public synchronized void close() {
    try {
      out.close();
    } catch (IOException e) {
      failed = true;
    }
  }

  public synchronized boolean checkError() {
    flush();
    return failed;
  }

  public void print(String text) {
    byte[] bytes = String.valueOf(text).getBytes();
    write(bytes, 0, bytes.length);
  }

  public void println() {
    print("\n");
  }

  public void println(String text) {
    print(text + "\n");
  }

  public PrintStream append(CharSequence text) {
    print(text);
    return this;
  }

  public PrintStream append(char c) {
    print(c);
    return this;
  }

  public PrintStream format(String format, Object... arguments) {
    return append(String.format(format, arguments));
  }

  public PrintStream format(Locale locale, String format, Object... arguments) {
    return format(format, arguments);
  }

  public PrintStream printf(String format, Object... arguments) {
    return format(format, arguments);
  }

  public PrintStream printf(Locale locale, String format, Object... arguments) {
    return format(format, arguments);
  }

  public void print(Object value) {
    print(String.valueOf(value));
  }

  public void print(char[] value) {
    print(String.valueOf(value));
  }

  public void print(boolean value) {
    print(String.valueOf(value));
  }

  public void print(char value) {
    print(String.valueOf(value));
  }

  public void print(int value) {
    print(String.valueOf(value));
  }

  public void print(long value) {
    print(String.valueOf(value));
  }

  public void print(float value) {
    print(String.valueOf(value));
  }

  public void print(double value) {
    print(String.valueOf(value));
  }

  public void println(Object value) {
    println(String.valueOf(value));
  }

  public void println(char[] value) {
    println(String.valueOf(value));
  }

  public void println(boolean value) {
    println(String.valueOf(value));
  }

  public void println(char value) {
    println(String.valueOf(value));
  }

  public void println(int value) {
    println(String.valueOf(value));
  }

  public void println(long value) {
    println(String.valueOf(value));
  }

  public void println(float value) {
    println(String.valueOf(value));
  }

  public void println(double value) {
    println(String.valueOf(value));
  }

  public PrintStream append(CharSequence text, int start, int end) {
    return append(text.subSequence(start, end));
  }

  public void writeBytes(byte[] bytes) {
    write(bytes, 0, bytes.length);
  }
}

package java.lang;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Properties;

public final class System {
  public static final InputStream in = new FileInputStream(0);
  public static PrintStream out = new PrintStream(new FileOutputStream(1));
  public static PrintStream err = new PrintStream(new FileOutputStream(2));
  private static final Properties properties = new Properties();

  static {
    setProperty("line.separator", "\n");
    setProperty("file.separator", "/");
    setProperty("path.separator", ":");
    setProperty("file.encoding", "UTF-8");
    setProperty("java.version", "17");
    setProperty("java.specification.version", "17");
    setProperty("java.vm.name", "scav-jvm");
    setProperty("os.name", "Linux");
    setProperty("java.io.tmpdir", "/tmp");
    for (String setting : settings()) {
      int equals = setting.indexOf('=');
      setProperty(
          equals < 0 ? setting : setting.substring(0, equals),
          equals < 0 ? "" : setting.substring(equals + 1));
    }
  }

  private System() {}

  public static void setOut(PrintStream stream) {
    out = stream;
  }

  public static void setErr(PrintStream stream) {
    err = stream;
  }

  public static Properties getProperties() {
    return properties;
  }

  public static String getProperty(String name) {
    return properties.getProperty(name);
  }

  public static String getProperty(String name, String otherwise) {
    return properties.getProperty(name, otherwise);
  }

  public static String setProperty(String name, String value) {
    return (String) properties.put(name, value);
  }

  public static String clearProperty(String name) {
    return (String) properties.remove(name);
  }

  public static String lineSeparator() {
    return "\n";
  }

  public static void gc() {
    Runtime.getRuntime().gc();
  }

  public static void runFinalization() {
    Runtime.getRuntime().runFinalization();
  }

  public static void exit(int status) {
    Runtime.getRuntime().exit(status);
  }

  public static native void arraycopy(
      Object from, int fromIndex, Object to, int toIndex, int count);

  public static native int identityHashCode(Object object);

  public static native long nanoTime();

  public static native long currentTimeMillis();

  public static native String getenv(String name);

  /** From the command line, each as name=value. */
  private static native String[] settings();
}

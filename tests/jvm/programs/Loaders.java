import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.function.Supplier;

/** Loaders as name spaces, reflection, damaged class files, and unloading. */
public class Loaders {
  public static class Plugin implements Supplier<Object> {
    static final long[] BALLAST = new long[Boolean.getBoolean("small") ? 1 : 8000];
    static int calls;

    public Object get() {
      Supplier<String> text = () -> "call " + ++calls;
      return text.get();
    }

    public static Object statics() {
      return BALLAST;
    }

    public static double scale(double factor, int amount, String unit) {
      return factor * amount + unit.length();
    }

    public static Throwable failure() {
      return new Error();
    }

    public static void outlive(Runnable collect, StringBuilder log) {
      collect.run();
      log.append(BALLAST.length > 0);
    }
  }

  static final String NAME = "Loaders$Plugin";
  static byte[] pluginBytes;

  static class Isolating extends ClassLoader {
    Class<?> define(String name, byte[] bytes) {
      return defineClass(name, bytes, 0, bytes.length);
    }

    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (!name.equals(NAME)) return super.loadClass(name, resolve);
      Class<?> known = findLoadedClass(name);
      return known != null ? known : define(name, pluginBytes);
    }
  }

  static Class<?> freshClass() throws Exception {
    return Class.forName(NAME, true, new Isolating());
  }

  @SuppressWarnings("unchecked")
  static Supplier<Object> instanceOf(Class<?> type) throws Exception {
    return (Supplier<Object>) type.getDeclaredConstructor().newInstance();
  }

  static void nameSpaces() throws Exception {
    Class<?> first = freshClass(), second = freshClass();
    Supplier<Object> plugin = instanceOf(first);
    Check.show(
        first == second,
        plugin instanceof Plugin,
        plugin.get(),
        plugin.get(),
        instanceOf(second).get(),
        first.getClassLoader().loadClass(NAME) == first,
        String.class.getClassLoader());
    Check.show(
        first.getMethod("scale", double.class, int.class, String.class).invoke(null, 1.5, 4, "kg"),
        Supplier.class.getMethod("get").invoke(plugin));
    Check.fails(() -> first.getMethod("absent", int.class));
    Check.failsWith(
        () ->
            first
                .getMethod("scale", double.class, int.class, String.class)
                .invoke(null, 1.5, 4, null));
    Check.failsWith(
        () ->
            first
                .getMethod("scale", double.class, int.class, String.class)
                .invoke(null, 1.5, "4", ""));
    Check.failsWith(() -> ((Isolating) first.getClassLoader()).define(NAME, pluginBytes));
    Check.failsWith(() -> new Isolating().define("Other", pluginBytes));
  }

  static void truncatedFiles() {
    int refused = 0;
    Isolating loader = new Isolating();
    for (int length = 0; length < pluginBytes.length; length += Check.size(1, 500)) {
      try {
        loader.define(NAME, Arrays.copyOf(pluginBytes, length));
      } catch (ClassFormatError e) {
        refused++;
      }
    }
    Check.show(refused);
  }

  interface Holder {
    Object hold(Class<?> type) throws Exception;
  }

  /** The class stays while the holder's object does, and then goes with its statics. */
  static void unloadsAfter(String what, Holder holder) throws Exception {
    Class<?> type = freshClass();
    WeakReference<Object> loader = new WeakReference<>(type.getClassLoader()),
        statics = new WeakReference<>(type.getMethod("statics").invoke(null));
    Check.sink = holder.hold(type);
    type = null;
    System.gc();
    System.gc();
    Check.show(what, loader.get() != null, statics.get() != null);
    Check.sink = null;
    Check.collectUntil(() -> loader.get() == null && statics.get() == null);
  }

  public static void main(String[] args) throws Exception {
    try (InputStream in = Loaders.class.getResourceAsStream(NAME + ".class")) {
      pluginBytes = in.readAllBytes();
    }
    nameSpaces();
    truncatedFiles();
    unloadsAfter("mirror", type -> type);
    unloadsAfter("loader", Class::getClassLoader);
    unloadsAfter("instance", Loaders::instanceOf);
    unloadsAfter("array", type -> java.lang.reflect.Array.newInstance(type, 0));
    unloadsAfter("stack trace", type -> type.getMethod("failure").invoke(null));
    StringBuilder log = new StringBuilder();
    freshClass()
        .getMethod("outlive", Runnable.class, StringBuilder.class)
        .invoke(null, (Runnable) System::gc, log);
    Check.show(log);
    // Together their statics are twice the heap.
    int total = 0;
    for (int i = Check.size(2000, 3); i > 0; i--)
      total += instanceOf(freshClass()).get().toString().length();
    Check.show(total);
  }
}

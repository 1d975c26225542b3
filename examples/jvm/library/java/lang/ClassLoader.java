package java.lang;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.InputStream;
import java.util.Objects;

public abstract class ClassLoader {
  private static final ClassLoader SYSTEM = new ClassPathLoader();
  private final ClassLoader parent;
  private final String name;
  private final long address;

  protected ClassLoader() {
    this(SYSTEM);
  }

  protected ClassLoader(ClassLoader parent) {
    this(null, parent);
  }

  protected ClassLoader(String name, ClassLoader parent) {
    this.name = name;
    this.parent = parent;
    address = register(this instanceof ClassPathLoader);
  }

  public static ClassLoader getSystemClassLoader() {
    return SYSTEM;
  }

  public static InputStream getSystemResourceAsStream(String path) {
    return SYSTEM.getResourceAsStream(path);
  }

  protected static boolean registerAsParallelCapable() {
    return true;
  }

  public final ClassLoader getParent() {
    return parent;
  }

  public String getName() {
    return name;
  }

  public InputStream getResourceAsStream(String path) {
    return parent != null ? parent.getResourceAsStream(path) : null;
  }

  public Class<?> loadClass(String name) throws ClassNotFoundException {
    return loadClass(name, false);
  }

  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> found = findLoadedClass(name);
      if (found == null) found = parent != null ? parent.loadForVm(name) : find(null, name);
      return found != null ? found : findClass(name);
    }
  }

  protected Object getClassLoadingLock(String name) {
    return this;
  }

  protected Class<?> findClass(String name) throws ClassNotFoundException {
    throw new ClassNotFoundException(name);
  }

  protected final Class<?> findSystemClass(String name) throws ClassNotFoundException {
    return SYSTEM.loadClass(name);
  }

  protected final Class<?> findLoadedClass(String name) {
    return lookUp(address, name.replace('.', '/'));
  }

  /** Classes are linked as they are defined. */
  protected final void resolveClass(Class<?> type) {
    Objects.requireNonNull(type);
  }

  protected final Class<?> defineClass(String name, byte[] bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.length);
    if (name != null && name.startsWith("java."))
      throw new SecurityException(
          "Prohibited package name: " + name.substring(0, name.lastIndexOf('.')));
    return define(address, name == null ? null : name.replace('.', '/'), bytes, offset, length);
  }

  /** Loads as the VM would for a class of this loader. Returns null if there is no such class. */
  static Class<?> find(ClassLoader loader, String name) {
    return name.indexOf('/') >= 0
        ? null
        : load(loader, loader == null ? 0 : loader.address, name.replace('.', '/'));
  }

  private synchronized Class<?> loadForVm(String name) {
    try {
      return loadClass(name.replace('/', '.'));
    } catch (ClassNotFoundException e) {
      return null;
    }
  }

  protected final Class<?> defineClass(byte[] bytes, int offset, int length) {
    return defineClass(null, bytes, offset, length);
  }

  /** Sees only the class library. */
  public static ClassLoader getPlatformClassLoader() {
    return Platform.LOADER;
  }

  private static final class Platform {
    static final ClassLoader LOADER = new ClassLoader("platform", null) {};
  }

  private native long register(boolean isSystem);

  private native Class<?> lookUp(long address, String name);

  private native Class<?> define(long address, String name, byte[] bytes, int offset, int length);

  private static native Class<?> load(ClassLoader keptAlive, long address, String name);

  /** The VM searches the class path itself, so that linking needs no room in the heap. */
  private static final class ClassPathLoader extends ClassLoader {
    ClassPathLoader() {
      super("app", null);
    }

    protected Class<?> findClass(String name) throws ClassNotFoundException {
      return Class.forName(name, false, this);
    }

    public InputStream getResourceAsStream(String path) {
      for (String folder : System.getProperty("java.class.path").split(":")) {
        try {
          return new FileInputStream(folder.isEmpty() ? path : folder + "/" + path);
        } catch (FileNotFoundException e) {
          continue;
        }
      }
      return null;
    }
  }
}

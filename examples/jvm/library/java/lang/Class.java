package java.lang;

import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import scav.Upcalls;

/** Only the VM makes these, and it sets the first two fields. */
public final class Class<T> {
  private long address;
  private ClassLoader loader;
  private String name;

  private Class() {}

  public static Class<?> forName(String name) throws ClassNotFoundException {
    return forName(name, true, callersLoader());
  }

  public static Class<?> forName(String name, boolean initialize, ClassLoader loader)
      throws ClassNotFoundException {
    Class<?> found = ClassLoader.find(loader, name);
    if (found == null) throw new ClassNotFoundException(name);
    if (initialize) found.initialize();
    return found;
  }

  public String getName() {
    if (name == null) name = internalName().replace('/', '.');
    return name;
  }

  public String getTypeName() {
    return isArray() ? getComponentType().getTypeName() + "[]" : getName();
  }

  public String getSimpleName() {
    if (isArray()) return getComponentType().getSimpleName() + "[]";
    String nested = nestedName();
    return nested != null ? nested : getName().substring(getName().lastIndexOf('.') + 1);
  }

  public String getPackageName() {
    return getName().substring(0, Math.max(0, getName().lastIndexOf('.')));
  }

  public String toString() {
    return isPrimitive() ? getName() : (isInterface() ? "interface " : "class ") + getName();
  }

  public ClassLoader getClassLoader() {
    return loader;
  }

  public boolean isArray() {
    return getComponentType() != null;
  }

  public boolean isInterface() {
    return Modifier.isInterface(getModifiers());
  }

  public boolean isEnum() {
    return getSuperclass() == (Object) Enum.class;
  }

  public boolean isRecord() {
    return getSuperclass() == (Object) Record.class;
  }

  public boolean isAnonymousClass() {
    return "".equals(nestedName());
  }

  public boolean isInstance(Object value) {
    return value != null && isAssignableFrom(value.getClass());
  }

  public boolean desiredAssertionStatus() {
    return Boolean.getBoolean("scav.assertions");
  }

  public T cast(Object value) {
    if (value == null || isInstance(value)) return (T) value;
    throw new ClassCastException("Cannot cast " + value.getClass().getName() + " to " + getName());
  }

  public <U> Class<? extends U> asSubclass(Class<U> type) {
    if (type.isAssignableFrom(this)) return (Class<? extends U>) this;
    throw new ClassCastException(toString());
  }

  public T[] getEnumConstants() {
    try {
      return isEnum() ? (T[]) getDeclaredMethod("values").invoke(null) : null;
    } catch (ReflectiveOperationException e) {
      throw new InternalError(e);
    }
  }

  public T newInstance() throws InstantiationException {
    try {
      return getDeclaredConstructor().newInstance();
    } catch (NoSuchMethodException e) {
      throw new InstantiationException(getName());
    } catch (InvocationTargetException e) {
      throw Upcalls.<RuntimeException>rethrow(e.getCause());
    }
  }

  public Constructor<T> getConstructor(Class<?>... parameters) throws NoSuchMethodException {
    return getDeclaredConstructor(parameters);
  }

  public Constructor<T> getDeclaredConstructor(Class<?>... parameters)
      throws NoSuchMethodException {
    return (Constructor<T>) Executable.find(this, false, "<init>", parameters);
  }

  public Method getMethod(String name, Class<?>... parameters) throws NoSuchMethodException {
    return (Method) Executable.find(this, true, name, parameters);
  }

  public Method getDeclaredMethod(String name, Class<?>... parameters)
      throws NoSuchMethodException {
    return (Method) Executable.find(this, false, name, parameters);
  }

  public InputStream getResourceAsStream(String path) {
    String folder = getPackageName().isEmpty() ? "" : getPackageName().replace('.', '/') + "/";
    return loader == null
        ? null
        : loader.getResourceAsStream(path.startsWith("/") ? path.substring(1) : folder + path);
  }

  public Class<?> componentType() {
    return getComponentType();
  }

  public String getCanonicalName() {
    if (isArray()) return getComponentType().getCanonicalName() + "[]";
    return nestedName() == null
        ? getName()
        : isAnonymousClass() ? null : getName().replace('$', '.');
  }

  public Class<?>[] getInterfaces() {
    List<Class<?>> found = new ArrayList<>();
    for (Class<?> next; (next = interfaceAt(found.size())) != null; ) found.add(next);
    return found.toArray(new Class<?>[0]);
  }

  public native Class<? super T> getSuperclass();

  public native Class<?> getComponentType();

  public native Class<?> arrayType();

  public native boolean isAssignableFrom(Class<?> other);

  public native boolean isPrimitive();

  public native int getModifiers();

  static native <T> Class<T> primitive(char descriptor);

  private static native ClassLoader callersLoader();

  /** Null past the last. */
  private native Class<?> interfaceAt(int index);

  private native String internalName();

  private native String nestedName();

  private native void initialize();
}

package java.lang.reflect;

import java.util.StringJoiner;

/** A method or a constructor. Access is never checked. */
public abstract class Executable {
  private final Class<?> owner;
  private final long address;

  Executable(Class<?> owner, long address) {
    this.owner = owner;
    this.address = address;
  }

  /** For java.lang.Class. */
  public static Executable find(
      Class<?> type, boolean inherited, String name, Class<?>[] parameters)
      throws NoSuchMethodException {
    StringJoiner spelled = new StringJoiner(",", type.getName() + "." + name + "(", ")");
    StringBuilder descriptor = new StringBuilder("(");
    for (int i = 0; parameters != null && i < parameters.length; i++) {
      spelled.add(parameters[i].getName());
      descriptor.append(parameters[i].arrayType().getName().substring(1).replace('.', '/'));
    }
    long address = lookUp(type, inherited, name, descriptor.append(')').toString());
    if (address == 0) throw new NoSuchMethodException(spelled.toString());
    return name.equals("<init>")
        ? new Constructor<>(type, address)
        : new Method(owner(address), address, name);
  }

  public Class<?> getDeclaringClass() {
    return owner;
  }

  public int getModifiers() {
    return modifiers(address);
  }

  public void setAccessible(boolean accessible) {}

  final Object invokeOn(Object receiver, Object[] arguments) throws InvocationTargetException {
    Object[] given = arguments != null ? arguments.clone() : new Object[0];
    prepare(address, receiver, given);
    try {
      return call(address, receiver, given);
    } catch (Throwable thrown) {
      throw new InvocationTargetException(thrown);
    }
  }

  static native Object allocate(Class<?> type);

  private static native long lookUp(
      Class<?> type, boolean inherited, String name, String parameters);

  private static native Class<?> owner(long address);

  private native int modifiers(long address);

  /** Initialises the class, and checks the receiver and the arguments. */
  private native void prepare(long address, Object receiver, Object[] arguments);

  private native Object call(long address, Object receiver, Object[] arguments);
}

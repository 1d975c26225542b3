package java.lang.reflect;

public final class Constructor<T> extends Executable {
  Constructor(Class<T> owner, long address) {
    super(owner, address);
  }

  public T newInstance(Object... arguments)
      throws InstantiationException, InvocationTargetException {
    if (Modifier.isAbstract(getDeclaringClass().getModifiers())) throw new InstantiationException();
    Object instance = allocate(getDeclaringClass());
    invokeOn(instance, arguments);
    return (T) instance;
  }
}

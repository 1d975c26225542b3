package java.lang.reflect;

public final class Method extends Executable {
  private final String name;

  Method(Class<?> owner, long address, String name) {
    super(owner, address);
    this.name = name;
  }

  public String getName() {
    return name;
  }

  public Object invoke(Object receiver, Object... arguments) throws InvocationTargetException {
    return invokeOn(receiver, arguments);
  }
}

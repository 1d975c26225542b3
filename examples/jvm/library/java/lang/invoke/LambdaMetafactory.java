package java.lang.invoke;

/** What javac must see to compile a lambda. The VM links the call sites itself. */
public final class LambdaMetafactory {
  public static native CallSite metafactory(
      MethodHandles.Lookup caller,
      String name,
      MethodType factory,
      MethodType erased,
      MethodHandle target,
      MethodType instantiated);
}

final class CallSite {}

final class MethodHandle {}

final class MethodType {}

final class MethodHandles {
  static final class Lookup {}
}

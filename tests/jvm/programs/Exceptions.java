/** Handlers, finally, resources, stack traces and running out of stack. */
public class Exceptions {
  record Resource(String name) implements AutoCloseable {
    public void close() {
      throw new IllegalStateException("closing " + name);
    }
  }

  static class Quiet extends RuntimeException {
    Quiet() {
      super("quiet", null, false, false);
    }
  }

  int field;
  static int depth;

  @SuppressWarnings("finally")
  static int overridden() {
    try {
      throw new Error();
    } finally {
      return 2;
    }
  }

  static long nested(Object[] kept, int level) {
    String mine = "level" + level;
    try {
      if (level == 0) throw new UnsupportedOperationException("bottom");
      return 1 + nested(kept, level - 1);
    } catch (UnsupportedOperationException e) {
      if (level < 3) throw e;
      return mine.length();
    } finally {
      kept[level] = mine + ".";
    }
  }

  static synchronized void throwLocked() {
    throw new ArithmeticException("locked");
  }

  static int recurse(Object held, long wide) {
    depth++;
    return recurse(held, wide + 1) + 1;
  }

  static synchronized void recurseLocked() {
    recurseLocked();
  }

  static void recurseReflectively() throws Throwable {
    try {
      Exceptions.class.getDeclaredMethod("recurseReflectively").invoke(null);
    } catch (java.lang.reflect.InvocationTargetException e) {
      throw e.getCause();
    }
  }

  public static void main(String[] args) {
    Object[] kept = new Object[6];
    Check.show(overridden(), nested(kept, 5), java.util.Arrays.toString(kept));
    try (Resource a = new Resource("a");
        Resource b = new Resource("b")) {
      throw new Exception(a + " " + b, new Error("cause"));
    } catch (Exception e) {
      Check.show(e, e.getCause(), java.util.Arrays.toString(e.getSuppressed()));
    }
    try {
      throwLocked();
    } catch (ArithmeticException | NullPointerException e) {
      Check.show(
          e, java.util.Arrays.toString(e.getStackTrace()), Thread.holdsLock(Exceptions.class));
    }
    Check.show(
        new Quiet().getStackTrace().length,
        new RuntimeException(new Quiet()).getMessage(),
        new AssertionError(3).getMessage());
    Check.fails(() -> new Error("e", null).initCause(new Error()));
    Exceptions none = null;
    int[] noArray = null;
    Check.failsWith(() -> none.field++);
    Check.failsWith(() -> none.hashCode());
    Check.failsWith(() -> noArray[0] = noArray.length);
    Check.failsWith(
        () -> {
          throw null;
        });
    Check.failsWith(
        () -> {
          synchronized (none) {
            depth++;
          }
        });
    Check.fails(
        () -> {
          assert depth < 0 : "assertions are on";
        });
    for (int round = 0; round < 2; round++) {
      depth = 0;
      Check.fails(() -> recurse(kept, 0));
      Check.show(depth > 5000);
    }
    Check.fails(Exceptions::recurseLocked);
    Check.show(Thread.holdsLock(Exceptions.class));
    if (!Check.SMALL) Check.failsWith(Exceptions::recurseReflectively);
    System.out.println("ending by an uncaught exception");
    throw new IllegalStateException("uncaught");
  }
}

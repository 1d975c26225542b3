package scav;

/** Throwing that is easier in Java than in C. */
public final class Upcalls {
  /** Throws a checked exception without declaring it. */
  public static <T extends Throwable> T rethrow(Throwable thrown) throws T {
    throw (T) thrown;
  }

  static void throwFromInitializer(Throwable thrown) {
    throw thrown instanceof Error error ? error : new ExceptionInInitializerError(thrown);
  }
}

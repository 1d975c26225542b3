package java.util;

/** Every locale behaves as the root one. */
public final class Locale {
  public static final Locale ROOT = new Locale(), US = new Locale(), ENGLISH = new Locale();

  private Locale() {}

  public static Locale getDefault() {
    return ROOT;
  }

  public static void setDefault(Locale locale) {
    Objects.requireNonNull(locale);
  }
}

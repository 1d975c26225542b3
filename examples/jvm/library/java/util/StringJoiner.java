package java.util;

public final class StringJoiner {
  private final StringBuilder text;
  private final String separator, suffix;
  private boolean started;

  public StringJoiner(CharSequence separator) {
    this(separator, "", "");
  }

  public StringJoiner(CharSequence separator, CharSequence prefix, CharSequence suffix) {
    text = new StringBuilder(prefix);
    this.separator = separator.toString();
    this.suffix = suffix.toString();
  }

  public StringJoiner add(CharSequence part) {
    if (started) text.append(separator);
    text.append(part);
    started = true;
    return this;
  }

  public int length() {
    return text.length() + suffix.length();
  }

  public String toString() {
    return text + suffix;
  }
}

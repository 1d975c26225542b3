package java.lang;

import java.io.PrintStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

public class Throwable implements Serializable {
  private final String message;
  private Throwable cause = this; // Itself until it is set.
  private List<Throwable> suppressed;
  private boolean suppresses = true;
  private Object[] backtrace; // The VM's own form of the stack trace.
  private StackTraceElement[] stackTrace;

  public Throwable() {
    this((String) null);
  }

  public Throwable(String message) {
    this.message = message;
    fillInStackTrace();
  }

  public Throwable(String message, Throwable cause) {
    this(message);
    this.cause = cause;
  }

  public Throwable(Throwable cause) {
    this(cause == null ? null : cause.toString(), cause);
  }

  protected Throwable(String message, Throwable cause, boolean suppression, boolean stackTrace) {
    this.message = message;
    this.cause = cause;
    suppresses = suppression;
    if (stackTrace) fillInStackTrace();
  }

  public String getMessage() {
    return message;
  }

  public String getLocalizedMessage() {
    return getMessage();
  }

  public Throwable getCause() {
    return cause == this ? null : cause;
  }

  public Throwable initCause(Throwable cause) {
    if (this.cause != this)
      throw new IllegalStateException(
          "Can't overwrite cause with " + Objects.toString(cause, "a null"), this);
    if (cause == this) throw new IllegalArgumentException("Self-causation not permitted", this);
    this.cause = cause;
    return this;
  }

  public final synchronized void addSuppressed(Throwable other) {
    // Every OutOfMemoryError of the VM is one object, which may thus meet itself.
    if (other == this && this instanceof OutOfMemoryError) return;
    if (other == this) throw new IllegalArgumentException("Self-suppression not permitted", other);
    if (suppressed == null) suppressed = new ArrayList<>();
    if (suppresses) suppressed.add(Objects.requireNonNull(other));
  }

  public final synchronized Throwable[] getSuppressed() {
    return suppressed == null ? new Throwable[0] : suppressed.toArray(new Throwable[0]);
  }

  public String toString() {
    String text = getLocalizedMessage();
    return text == null ? getClass().getName() : getClass().getName() + ": " + text;
  }

  public Throwable fillInStackTrace() {
    backtrace = capture();
    stackTrace = null;
    return this;
  }

  public void setStackTrace(StackTraceElement[] elements) {
    stackTrace = elements.clone();
  }

  public StackTraceElement[] getStackTrace() {
    if (stackTrace != null) return stackTrace.clone();
    long[] frames = backtrace == null ? new long[0] : (long[]) backtrace[0];
    StackTraceElement[] elements = new StackTraceElement[frames.length / 2];
    for (int i = 0; i < elements.length; i++) {
      long method = frames[2 * i];
      elements[i] =
          new StackTraceElement(
              describe(method, 0).replace('/', '.'),
              describe(method, 1),
              describe(method, 2),
              (int) frames[2 * i + 1]);
    }
    return elements;
  }

  public void printStackTrace() {
    printStackTrace(System.err);
  }

  public void printStackTrace(PrintStream out) {
    out.print(report(new StringBuilder(), "", "", new IdentityHashMap<>()));
  }

  private StringBuilder report(
      StringBuilder text, String indent, String caption, Map<Throwable, Throwable> seen) {
    if (seen.put(this, this) != null) return text;
    text.append(indent).append(caption).append(this).append('\n');
    for (StackTraceElement element : getStackTrace())
      text.append(indent).append("\tat ").append(element).append('\n');
    for (Throwable other : getSuppressed()) other.report(text, indent + "\t", "Suppressed: ", seen);
    return getCause() == null ? text : getCause().report(text, indent, "Caused by: ", seen);
  }

  /** A long[] of methods and lines, then the loaders of those methods, which it keeps alive. */
  private native Object[] capture();

  /** A method's class (0), name (1) or source file (2). */
  private native String describe(long method, int part);
}

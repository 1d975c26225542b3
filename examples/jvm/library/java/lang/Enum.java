package java.lang;

import java.io.Serializable;

public abstract class Enum<E extends Enum<E>> implements Comparable<E>, Serializable {
  private final String name;
  private final int ordinal;

  protected Enum(String name, int ordinal) {
    this.name = name;
    this.ordinal = ordinal;
  }

  public final String name() {
    return name;
  }

  public final int ordinal() {
    return ordinal;
  }

  public String toString() {
    return name;
  }

  public final int compareTo(E other) {
    return ordinal - other.ordinal();
  }

  public final Class<E> getDeclaringClass() {
    Class<?> own = getClass();
    return (Class<E>) (own.isEnum() ? own : own.getSuperclass());
  }

  public static <T extends Enum<T>> T valueOf(Class<T> type, String name) {
    for (T constant : type.getEnumConstants()) if (name.equals(constant.name())) return constant;
    throw new IllegalArgumentException(
        "No enum constant " + type.getName().replace('$', '.') + "." + name);
  }
}

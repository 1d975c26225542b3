package java.lang.reflect;

public final class Modifier {
  public static boolean isPublic(int modifiers) {
    return (modifiers & 0x1) != 0;
  }

  public static boolean isStatic(int modifiers) {
    return (modifiers & 0x8) != 0;
  }

  public static boolean isFinal(int modifiers) {
    return (modifiers & 0x10) != 0;
  }

  public static boolean isInterface(int modifiers) {
    return (modifiers & 0x200) != 0;
  }

  public static boolean isAbstract(int modifiers) {
    return (modifiers & 0x400) != 0;
  }
}

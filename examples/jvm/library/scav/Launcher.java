package scav;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;

/** Finds and calls the program's main method. */
public final class Launcher implements Runnable {
  private final String[] command;

  public Launcher(String[] command) {
    this.command = command;
  }

  public void run() {
    try {
      findMain(command[0].replace('/', '.'))
          .invoke(null, (Object) Arrays.copyOfRange(command, 1, command.length));
    } catch (InvocationTargetException e) {
      throw Upcalls.<RuntimeException>rethrow(e.getCause());
    }
  }

  private static Method findMain(String name) {
    try {
      Method main =
          Class.forName(name, false, ClassLoader.getSystemClassLoader())
              .getMethod("main", String[].class);
      if (Modifier.isStatic(main.getModifiers())) return main;
      System.err.println("Error: The main method of class " + name + " is not static");
    } catch (ClassNotFoundException e) {
      System.err.println(
          "Error: Could not find main class "
              + name
              + " in the class path "
              + System.getProperty("java.class.path"));
      if (name.endsWith(".java") || name.endsWith(".class"))
        System.err.println("Give the name of a compiled class, without .java or .class");
    } catch (NoSuchMethodException e) {
      System.err.println(
          "Error: Class " + name + " has no method public static void main(String[])");
    } catch (LinkageError e) {
      System.err.println("Error: Could not load main class " + name + "\nCaused by: " + e);
    }
    System.exit(1);
    return null;
  }
}

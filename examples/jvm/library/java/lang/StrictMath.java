package java.lang;

/** As Math, so the last digit of a transcendental function may differ from the specified one. */
public final class StrictMath {
  public static double sqrt(double x) {
    return Math.sqrt(x);
  }

  public static double sin(double x) {
    return Math.sin(x);
  }

  public static double cos(double x) {
    return Math.cos(x);
  }

  public static double tan(double x) {
    return Math.tan(x);
  }

  public static double atan(double x) {
    return Math.atan(x);
  }

  public static double exp(double x) {
    return Math.exp(x);
  }

  public static double log(double x) {
    return Math.log(x);
  }

  public static double floor(double x) {
    return Math.floor(x);
  }

  public static double ceil(double x) {
    return Math.ceil(x);
  }

  public static double abs(double x) {
    return Math.abs(x);
  }

  public static double pow(double x, double y) {
    return Math.pow(x, y);
  }
}

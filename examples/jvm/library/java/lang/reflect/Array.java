package java.lang.reflect;

public final class Array {
  public static native Object newInstance(Class<?> element, int length);

  public static native int getLength(Object array);

  public static Object get(Object array, int index) {
    if (array instanceof Object[] values) return values[index];
    if (array instanceof boolean[] values) return values[index];
    if (array instanceof byte[] values) return values[index];
    if (array instanceof char[] values) return values[index];
    if (array instanceof short[] values) return values[index];
    if (array instanceof int[] values) return values[index];
    if (array instanceof long[] values) return values[index];
    if (array instanceof float[] values) return values[index];
    if (array instanceof double[] values) return values[index];
    throw new IllegalArgumentException("Argument is not an array");
  }
}

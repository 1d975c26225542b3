import java.util.Arrays;
import java.util.List;

/** Fields, arrays, dispatch, switches, enums, records and casts. */
public class Language {
  static class Fields implements Cloneable {
    boolean z;
    byte b;
    Object o;
    char c;
    long j;
    short s;
    float f;
    double d;
    int i;
    volatile byte vb;
    volatile char vc;
    volatile short vs;
    volatile int vi;
    volatile double vd;
    volatile Object vo;
    static byte sb;
    static long sj;
    static float sf;
    static Object so;
    static volatile short svs;
    static volatile long svj;
    static volatile Object svo;

    Fields copy() throws CloneNotSupportedException {
      return (Fields) clone();
    }

    public String toString() {
      return "" + z + b + o + c + j + s + f + d + i + vb + vc + vs + vi + vd + vo + sb + sj + sf
          + so + svs + svj + svo;
    }
  }

  static class MoreFields extends Fields {
    byte b = 3;
    String text = "sub";
  }

  static class Uncloneable {
    Object copy() throws CloneNotSupportedException {
      return clone();
    }
  }

  interface Named {
    Object CONSTANT = List.of(1);

    default String name() {
      return "named" + secret();
    }

    private int secret() {
      return 1;
    }

    static String kind() {
      return "static";
    }
  }

  interface Loud extends Named {
    default String name() {
      return Named.super.name() + "!";
    }
  }

  abstract static class Shape implements Named, Comparable<Shape> {
    abstract double area();

    public int compareTo(Shape other) {
      return Double.compare(area(), other.area());
    }

    private String hidden() {
      return "shape";
    }
  }

  static class Square extends Shape implements Loud {
    double area() {
      return 4;
    }

    String hidden() {
      return "square";
    }
  }

  static final class Cube extends Square {
    double area() {
      return 6 * super.area();
    }

    public String name() {
      return super.name() + "3";
    }
  }

  enum Planet {
    MERCURY,
    VENUS {
      int moons() {
        return -1;
      }
    },
    EARTH;

    int moons() {
      return ordinal() / 2;
    }
  }

  sealed interface Tree permits Leaf, Fork {}

  record Leaf() implements Tree {}

  record Fork(Tree left, long weight, double ratio, char mark, boolean open, String label)
      implements Tree {}

  int outer = 5;

  class Inner {
    int twice() {
      return 2 * outer++;
    }
  }

  static void fields() throws Exception {
    MoreFields x = new MoreFields();
    Fields y = x;
    y.z = true;
    y.b = -2;
    y.o = "o";
    y.c = 'c';
    y.j = -1L << 40;
    y.s = -300;
    y.f = 1.5f;
    y.d = -0.25;
    y.i = -7;
    y.vb = -3;
    y.vc = 'v';
    y.vs = -4;
    y.vi = -5;
    y.vd = 0.5;
    y.vo = new StringBuilder("vo");
    Fields.sb = -6;
    Fields.sj = 1L << 50;
    Fields.sf = 2.5f;
    Fields.so = new StringBuilder("so");
    Fields.svs = -8;
    Fields.svj = -9;
    Fields.svo = new StringBuilder("svo");
    Check.garbage(Check.size(100_000, 5));
    Check.show(
        x,
        x.b,
        x.copy(),
        ((MoreFields) x.copy()).text,
        y.j++,
        y.j += 2,
        y.i--,
        y.d *= 2,
        Fields.sj++);
    Check.fails(() -> new Uncloneable().copy());
  }

  static void arrays() {
    long[] longs = {1, 2};
    double[] doubles = {0.5};
    float[] floats = {2};
    short[] shorts = {-1};
    byte[] bytes = {-128};
    char[] chars = {'a'};
    boolean[] flags = {true};
    int[] ints = {1, 2, 3, 4, 5};
    Check.show(
        longs[1]++,
        longs[0] += 5,
        doubles[0] /= 2,
        floats[0]--,
        shorts[0] >>>= 1,
        --bytes[0],
        ++chars[0],
        flags[0] ^= true,
        ints[ints[0]++]++);
    int[][][] cube = new int[2][3][];
    cube[1][2] = ints.clone();
    System.arraycopy(ints, 0, ints, 1, 4);
    Object[] things = {"a", 1, "c"};
    Object[] strings = new String[3];
    Check.show(
        Arrays.deepToString(cube),
        Arrays.toString(ints),
        cube.getClass().getName(),
        new String[0][4].length);
    Check.show(
        cube instanceof Object[][],
        (Object) ints instanceof Object[],
        strings instanceof Comparable[],
        things instanceof String[],
        (Object) ints instanceof Cloneable,
        (Object) ints instanceof long[]);
    Check.fails(() -> strings[0] = 1);
    Check.fails(() -> ints[5]++);
    Check.fails(() -> ints[-1]++);
    Check.fails(() -> Check.sink = new int[-2]);
    Check.fails(() -> Check.sink = new int[0][-3]);
    Check.failsWith(() -> System.arraycopy(things, 0, strings, 0, 3));
    Check.failsWith(() -> System.arraycopy(ints, 0, longs, 0, 1));
    Check.failsWith(() -> System.arraycopy(ints, 3, ints, 0, 3));
    Check.failsWith(() -> Check.sink = (String) things[1]);
    Check.show(Arrays.toString(strings));
  }

  static String switches(int key, String word, Planet planet) {
    String dense =
        switch (key) {
          case -1 -> "m";
          case 0, 1 -> "z";
          case 3 -> "t";
          default -> "d";
        };
    String sparse =
        switch (key) {
          case Integer.MIN_VALUE -> "min";
          case 3 -> "three";
          case 1000 -> "k";
          default -> "other";
        };
    String text =
        switch (word) {
          case "Aa" -> "first";
          case "BB" -> "same hash";
          default -> "none";
        };
    return dense
        + sparse
        + text
        + switch (planet) {
          case EARTH -> "home";
          default -> planet.moons();
        };
  }

  public static void main(String[] args) throws Exception {
    fields();
    arrays();
    Shape square = new Square(), cube = new Cube();
    Named named = cube;
    Check.show(
        square.name(),
        named.name(),
        cube.area(),
        square.compareTo(cube),
        square.hidden(),
        Named.kind(),
        Cube.CONSTANT,
        named.equals(cube),
        named != square);
    int index = 0;
    for (int key : new int[] {Integer.MIN_VALUE, -1, 1, 2, 3, 1000})
      Check.show(
          switches(key, List.of("Aa", "BB", "c").get(index % 3), Planet.values()[index++ % 3]));
    Check.show(
        Planet.valueOf("VENUS").getDeclaringClass(),
        Planet.EARTH.compareTo(Planet.MERCURY),
        Arrays.toString(Planet.class.getEnumConstants()));
    Check.fails(() -> Planet.valueOf("PLUTO"));
    Tree tree = new Fork(new Leaf(), 1L << 40, Double.NaN, 'x', true, null);
    Check.show(
        tree,
        tree.hashCode(),
        tree.equals(new Fork(new Leaf(), 1L << 40, Double.NaN, 'x', true, null)),
        tree.equals(new Leaf()),
        tree.equals(null),
        tree instanceof Fork fork && fork.open());
    Inner inner = new Language().new Inner();
    Check.show(
        inner.twice(),
        inner.twice(),
        Inner.class.getSimpleName(),
        int[].class.getSimpleName(),
        int.class,
        Named.class,
        Cube.class.getSuperclass(),
        new Object() {}.getClass().getName());
    Check.show(
        Arrays.toString(args),
        System.getProperty("greeting"),
        System.getProperty("absent", "default"));
  }
}

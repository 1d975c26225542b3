import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.*;

/** invokedynamic: every kind of method reference, and each conversion between its types. */
public class Lambdas {
  interface Marker {}

  interface Source<T> {
    T get();
  }

  interface TextSource {
    String get();
  }

  interface Bridged extends Source<String>, TextSource {}

  interface Wide {
    double apply(int a, long b, Float c, char d);
  }

  private final String name = "outer";

  static double sum(long a, double b, double c, int d) {
    return a + b + c + d;
  }

  static Supplier<String> constant() {
    return () -> "same";
  }

  Supplier<String> bound(long big, double half, Object more) {
    return () -> name + big + half + more + super.equals(this);
  }

  public static void main(String[] args) {
    Supplier<String> captured = new Lambdas().bound(1L << 40, 0.5, new StringBuilder("!"));
    Check.garbage(Check.size(100_000, 5));
    Function<String, Integer> length = String::length;
    ToLongFunction<Integer> widened = Integer::intValue;
    IntFunction<Object> boxed = Integer::valueOf;
    Supplier<List<String>> fresh = ArrayList::new;
    IntFunction<String[]> array = String[]::new;
    Function<int[], int[]> copy = int[]::clone;
    Wide wide = Lambdas::sum;
    List<String> list = fresh.get();
    Consumer<String> dropsResult = list::add;
    LongConsumer dropsWideResult = Math::abs;
    ToIntFunction<List<String>> size = List::size;
    dropsResult.andThen(dropsResult).accept("x");
    dropsWideResult.accept(1);
    Check.show(
        captured.get(),
        length.andThen(n -> n * 2).apply("four"),
        widened.applyAsLong(-3),
        boxed.apply(7),
        array.apply(2).length,
        copy.apply(new int[3]).length);
    Check.show(
        wide.apply(1, 2, 3.5f, 'a'),
        list,
        size.applyAsInt(list),
        constant() == constant(),
        Predicate.not(String::isEmpty).test(""));
    Bridged bridged = () -> "bridged";
    Runnable marked =
        (Runnable & Marker & Serializable)
            () -> Check.show(((Source<String>) bridged).get(), ((TextSource) bridged).get());
    marked.run();
    Check.show(marked instanceof Marker, marked instanceof Serializable);
    @SuppressWarnings("unchecked")
    Function<Object, Integer> unchecked = (Function<Object, Integer>) (Object) length;
    Check.failsWith(() -> unchecked.apply(1));
    Check.failsWith(() -> widened.applyAsLong(null));
    byte b = -1;
    short s = 2;
    char c = 'c';
    float f = 0.1f;
    String missing = null;
    Object blank =
        new Object() {
          public String toString() {
            return null;
          }
        };
    Check.show(
        b + "|" + s + c + f + (1L << 62) * s + missing + blank + (b < 0) + 1e-5 * s,
        ("\1" + s + "\2").length());
  }
}

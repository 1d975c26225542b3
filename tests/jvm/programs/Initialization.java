import java.util.concurrent.atomic.AtomicInteger;

/** When classes are initialised, in which order, by which thread, and what a failure leaves. */
public class Initialization {
  static int note(String text) {
    System.out.println(text);
    return text.length();
  }

  interface Plain {
    int VALUE = note("Plain");
  }

  interface WithDefault {
    int VALUE = note("WithDefault");

    default void method() {}
  }

  static class Base {
    static int base = note("Base");
    static final String CONSTANT = "constant";
  }

  static class Derived extends Base implements Plain, WithDefault {
    static {
      note("Derived");
    }
  }

  static class Ping {
    static int value = Pong.value + 1;
  }

  static class Pong {
    static int value = Ping.value + 10;
  }

  static class Broken {
    static int value = 1 / "".length();
  }

  static class BrokenByError {
    static {
      if (true) throw new AssertionError("as it is");
    }
  }

  static final AtomicInteger runs = new AtomicInteger();

  static class Slow {
    static int[] table = new int[0];

    static int size() {
      return table.length;
    }

    static {
      runs.incrementAndGet();
      for (int i = 0; i < 20; i++) {
        Check.garbage(Check.size(5000, 1));
        table = new int[size() + 1];
        Thread.yield();
      }
    }
  }

  public static void main(String[] args) throws Exception {
    Check.show(
        Base.CONSTANT,
        new Derived[1].length,
        Derived.class.getName(),
        (Object) "" instanceof Derived);
    Check.show(Derived.base);
    Class.forName("Initialization$Derived", false, Initialization.class.getClassLoader());
    note("loaded");
    Class.forName("Initialization$Derived");
    Check.show(Plain.VALUE, Ping.value, Pong.value);
    try {
      Broken.value++;
    } catch (ExceptionInInitializerError e) {
      Check.show(e, e.getCause());
    }
    Check.fails(() -> Broken.value++);
    Check.fails(BrokenByError::new);
    Check.fails(() -> Class.forName("no.such.Class"));
    AtomicInteger seen = new AtomicInteger();
    Check.inThreads(4, index -> seen.addAndGet(Slow.size()));
    Check.show(runs, seen);
  }
}

import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;

/** Weak, soft and phantom references, finalizers, and the weak string table. */
public class References {
  static final AtomicInteger finalized = new AtomicInteger();
  static volatile Phoenix risen;

  static class Counted implements Cloneable {
    @SuppressWarnings("deprecation")
    protected void finalize() {
      finalized.incrementAndGet();
      throw new IllegalStateException("ignored");
    }

    Object copy() throws CloneNotSupportedException {
      return clone();
    }
  }

  static class Phoenix {
    final int[] payload = {42};

    @SuppressWarnings("deprecation")
    protected void finalize() {
      risen = this;
    }
  }

  static class Labelled extends WeakReference<Object> {
    final String label;

    Labelled(Object referent, ReferenceQueue<Object> queue, String label) {
      super(referent, queue);
      this.label = label;
    }
  }

  static void weak() throws Exception {
    int count = Check.size(2000, 10);
    ReferenceQueue<Object> queue = new ReferenceQueue<>();
    Object[] kept = new Object[count];
    List<Labelled> references = new ArrayList<>();
    for (int i = 0; i < count; i++)
      references.add(new Labelled(kept[i] = new int[] {i}, queue, "r" + i));
    for (int i = 0; i < count; i += 2) kept[i] = null;
    SoftReference<String> soft = new SoftReference<>(new String("soft"));
    Check.garbage(Check.size(100_000, 5));
    System.gc();
    Set<String> cleared = new TreeSet<>();
    while (cleared.size() < count / 2) cleared.add(((Labelled) queue.remove()).label);
    int right = 0;
    for (int i = 0; i < count; i++) if (references.get(i).get() == kept[i]) right++;
    Check.show(right, cleared.hashCode(), queue.poll(), queue.remove(1), soft.get());
    Labelled last = references.get(count - 1);
    Check.show(last.enqueue(), last.enqueue(), last.get(), queue.poll() == last);
  }

  static void resurrection() throws Exception {
    ReferenceQueue<Phoenix> queue = new ReferenceQueue<>();
    Phoenix bird = new Phoenix();
    Reference<Phoenix> weak = new WeakReference<>(bird),
        phantom = new PhantomReference<>(bird, queue);
    bird = null;
    Check.collectUntil(() -> risen != null);
    System.gc();
    Check.show(risen.payload[0], weak.get(), phantom.get(), phantom.refersTo(risen), queue.poll());
    risen = null;
    Check.collectUntil(() -> phantom.refersTo(null));
    Check.show(queue.remove() == phantom, risen);
  }

  static void finalizers() throws Exception {
    int count = Check.size(1000, 5);
    Counted kept = new Counted();
    for (int i = 0; i < count; i++) kept.copy();
    System.gc();
    System.runFinalization();
    Check.collectUntil(() -> finalized.get() >= count);
    Check.show(finalized);
    Reference.reachabilityFence(kept);
  }

  static void weakMap() throws Exception {
    Map<String, Integer> map = new WeakHashMap<>();
    String kept = new String("kept");
    map.put(kept, 1);
    map.put(null, 0);
    map.put(new String("kept"), 2);
    for (int i = Check.size(1000, 5); i > 0; i--) map.put("key" + i, i);
    Check.collectUntil(() -> map.size() == 2);
    Check.show(map.get("kept"), map.remove(null), map, kept);
  }

  static void interning() throws Exception {
    String[][] results = new String[4][Check.size(20_000, 10)];
    Check.inThreads(
        4,
        index -> {
          for (int i = 0; i < results[index].length; i++) results[index][i] = ("word" + i).intern();
        });
    int same = 0;
    for (int i = 0; i < results[0].length; i++)
      if (results[0][i] == results[1][i]
          && results[2][i] == results[3][i]
          && results[0][i] == results[3][i]) same++;
    Reference<String> dropped = new WeakReference<>(("only" + same).intern());
    Check.collectUntil(() -> dropped.get() == null);
    Check.show(same, results[0][7] == "word7", new String("word7") == "word7");
  }

  public static void main(String[] args) throws Exception {
    weak();
    resurrection();
    finalizers();
    weakMap();
    interning();
  }
}

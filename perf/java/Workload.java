/** A pause workload: the twin of pause_workload in perf/pauses/builder.h. */
abstract class Workload {
  abstract void build(Builder builder);

  abstract void walk(Builder builder, Census found);

  /** Ends whatever the workload has left running. */
  void release() {}

  /** A workload whose graph is an old structure, which stays from round to round. */
  abstract static class BesideOld extends Workload {
    abstract void buildOld(Builder builder);

    /** Cuts the structure's references to young objects. */
    abstract void clear(Builder builder);
  }
}

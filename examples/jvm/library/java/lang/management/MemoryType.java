package java.lang.management;

public enum MemoryType {
  HEAP,
  NON_HEAP
}

package java.lang.management;

public interface MemoryManagerMXBean {
  String getName();

  String[] getMemoryPoolNames();

  boolean isValid();
}

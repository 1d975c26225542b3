package java.lang.management;

public interface MemoryPoolMXBean {
  String getName();

  MemoryType getType();

  MemoryUsage getUsage();

  String[] getMemoryManagerNames();

  boolean isValid();
}

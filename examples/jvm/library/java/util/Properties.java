package java.util;

public class Properties extends Hashtable<Object, Object> {
  public String getProperty(String name) {
    return getProperty(name, null);
  }

  public String getProperty(String name, String otherwise) {
    return get(name) instanceof String value ? value : otherwise;
  }

  public Object setProperty(String name, String value) {
    return put(name, value);
  }
}

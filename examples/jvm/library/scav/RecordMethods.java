package scav;

import java.util.Arrays;
import java.util.Objects;
import java.util.StringJoiner;

/** The superclass of the adapters that the VM writes for records. */
public abstract class RecordMethods {
  public abstract Object[] components(Object record);

  public boolean equals(Object record, Object other) {
    return record.getClass().isInstance(other)
        && Arrays.equals(components(record), components(other));
  }

  public int hashCode(Object record, Object names) {
    int hash = 0;
    for (Object component : components(record)) hash = 31 * hash + Objects.hashCode(component);
    return hash;
  }

  public String toString(Object record, Object names) {
    StringJoiner text = new StringJoiner(", ", record.getClass().getSimpleName() + "[", "]");
    String[] labels = names.toString().split(";");
    int index = 0;
    for (Object component : components(record)) text.add(labels[index++] + "=" + component);
    return text.toString();
  }
}

package java.lang;

import java.io.Serializable;

/** A StringBuilder under a lock. */
public final class StringBuffer implements CharSequence, Appendable, Serializable {
  private final StringBuilder text;

  public StringBuffer() {
    text = new StringBuilder();
  }

  public StringBuffer(int capacity) {
    text = new StringBuilder(capacity);
  }

  public StringBuffer(String start) {
    text = new StringBuilder(start);
  }

  public StringBuffer(CharSequence start) {
    text = new StringBuilder(start);
  }

  public synchronized StringBuffer append(Object value) {
    text.append(value);
    return this;
  }

  public synchronized StringBuffer append(String value) {
    text.append(value);
    return this;
  }

  public synchronized StringBuffer append(CharSequence value) {
    text.append(value);
    return this;
  }

  public synchronized StringBuffer append(StringBuffer value) {
    text.append(value);
    return this;
  }

  public synchronized StringBuffer append(char[] value) {
    text.append(value);
    return this;
  }

  public synchronized StringBuffer append(boolean value) {
    text.append(value);
    return this;
  }

  public synchronized StringBuffer append(char value) {
    text.append(value);
    return this;
  }

  public synchronized StringBuffer append(int value) {
    text.append(value);
    return this;
  }

  public synchronized StringBuffer append(long value) {
    text.append(value);
    return this;
  }

  public synchronized StringBuffer append(float value) {
    text.append(value);
    return this;
  }

  public synchronized StringBuffer append(double value) {
    text.append(value);
    return this;
  }

  public synchronized StringBuffer insert(int index, Object value) {
    text.insert(index, value);
    return this;
  }

  public synchronized StringBuffer insert(int index, String value) {
    text.insert(index, value);
    return this;
  }

  public synchronized StringBuffer insert(int index, char value) {
    text.insert(index, value);
    return this;
  }

  public synchronized StringBuffer insert(int index, int value) {
    text.insert(index, value);
    return this;
  }

  public synchronized StringBuffer insert(int index, long value) {
    text.insert(index, value);
    return this;
  }

  public synchronized StringBuffer append(char[] chars, int start, int count) {
    text.append(chars, start, count);
    return this;
  }

  public synchronized StringBuffer delete(int start, int end) {
    text.delete(start, end);
    return this;
  }

  public synchronized StringBuffer deleteCharAt(int index) {
    text.deleteCharAt(index);
    return this;
  }

  public synchronized StringBuffer replace(int start, int end, String part) {
    text.replace(start, end, part);
    return this;
  }

  public synchronized StringBuffer reverse() {
    text.reverse();
    return this;
  }

  public synchronized int length() {
    return text.length();
  }

  public synchronized int capacity() {
    return text.capacity();
  }

  public synchronized void ensureCapacity(int capacity) {
    text.ensureCapacity(capacity);
  }

  public synchronized void setLength(int length) {
    text.setLength(length);
  }

  public synchronized char charAt(int index) {
    return text.charAt(index);
  }

  public synchronized void setCharAt(int index, char c) {
    text.setCharAt(index, c);
  }

  public synchronized int indexOf(String part) {
    return text.indexOf(part);
  }

  public synchronized int lastIndexOf(String part) {
    return text.lastIndexOf(part);
  }

  public synchronized String substring(int start) {
    return text.substring(start);
  }

  public synchronized String substring(int start, int end) {
    return text.substring(start, end);
  }

  public synchronized CharSequence subSequence(int start, int end) {
    return text.subSequence(start, end);
  }

  public synchronized String toString() {
    return text.toString();
  }

  public synchronized StringBuffer insert(int index, double value) {
    text.insert(index, value);
    return this;
  }

  public synchronized StringBuffer insert(int index, float value) {
    text.insert(index, value);
    return this;
  }

  public synchronized StringBuffer insert(int index, boolean value) {
    text.insert(index, value);
    return this;
  }

  public synchronized StringBuffer insert(int index, char[] value) {
    text.insert(index, value);
    return this;
  }

  public synchronized StringBuffer insert(int index, CharSequence value) {
    text.insert(index, value);
    return this;
  }

  public synchronized StringBuffer append(CharSequence more, int start, int end) {
    text.append(more, start, end);
    return this;
  }

  public synchronized int indexOf(String part, int from) {
    return text.indexOf(part, from);
  }

  public synchronized void getChars(int start, int end, char[] to, int toStart) {
    text.getChars(start, end, to, toStart);
  }

  public synchronized void trimToSize() {
    text.trimToSize();
  }
}

package scav;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Regular expressions without groups, alternatives or anchors: enough for most uses of split. */
public final class SimplePattern {
  private static final class Term {
    IntPredicate accepts;
    int min = 1, max = 1;
  }

  private final String pattern;
  private final List<Term> terms = new ArrayList<>();
  private int position;

  public SimplePattern(String pattern) {
    this.pattern = pattern;
    while (position < pattern.length()) {
      Term term = new Term();
      term.accepts = atom();
      if (skip('?')) {
        term.min = 0;
      } else if (skip('+')) {
        term.max = Integer.MAX_VALUE;
      } else if (skip('*')) {
        term.min = 0;
        term.max = Integer.MAX_VALUE;
      }
      terms.add(term);
    }
  }

  private boolean skip(char c) {
    boolean found = position < pattern.length() && pattern.charAt(position) == c;
    if (found) position++;
    return found;
  }

  private RuntimeException unsupported() {
    return new UnsupportedOperationException(
        "Regular expressions here have only characters, classes, ?, * and +: " + pattern);
  }

  private char next() {
    if (position == pattern.length()) throw unsupported();
    return pattern.charAt(position++);
  }

  private IntPredicate atom() {
    char first = next();
    if ("(){|^$?*+".indexOf(first) >= 0) throw unsupported();
    if (first == '.') return c -> c != '\n' && c != '\r';
    return first == '[' ? characterClass() : first == '\\' ? escape(next()) : c -> c == first;
  }

  private IntPredicate escape(char name) {
    switch (name) {
      case 'd':
        return Character::isDigit;
      case 's':
        return c -> c == ' ' || (c >= '\t' && c <= '\r');
      case 'w':
        return c -> c == '_' || (c < 128 && Character.isLetterOrDigit(c));
      case 'D':
      case 'S':
      case 'W':
        return escape(Character.toLowerCase(name)).negate();
      case 't':
        return c -> c == '\t';
      case 'n':
        return c -> c == '\n';
      case 'r':
        return c -> c == '\r';
      default:
        if (Character.isLetterOrDigit(name)) throw unsupported();
        return c -> c == name;
    }
  }

  private IntPredicate characterClass() {
    boolean negated = skip('^');
    IntPredicate union = c -> false;
    while (!skip(']')) {
      char low = next();
      if (low == '[' || low == '&') throw unsupported();
      char high = low != '\\' && !pattern.startsWith("-]", position) && skip('-') ? next() : low;
      union = union.or(low == '\\' ? escape(next()) : c -> c >= low && c <= high);
    }
    return negated ? union.negate() : union;
  }

  /** The end of the match that starts at an index, or -1. */
  private int match(String text, int start, int termIndex, boolean whole) {
    if (termIndex == terms.size()) return whole && start < text.length() ? -1 : start;
    Term term = terms.get(termIndex);
    int count = 0;
    while (count < term.max
        && start + count < text.length()
        && term.accepts.test(text.charAt(start + count))) count++;
    for (; count >= term.min; count--) {
      int end = match(text, start + count, termIndex + 1, whole);
      if (end >= 0) return end;
    }
    return -1;
  }

  public boolean matches(String text) {
    return match(text, 0, 0, true) >= 0;
  }

  /** The text between matches, in at most a number of pieces if that is positive. */
  private List<String> pieces(String text, int limit, int firstEnd) {
    List<String> pieces = new ArrayList<>();
    int start = 0;
    for (int at = 0; at <= text.length() && pieces.size() != limit - 1; ) {
      int end = match(text, at, 0, false);
      if (end >= firstEnd) {
        pieces.add(text.substring(start, at));
        start = end;
      }
      at = Math.max(end, at + 1);
    }
    pieces.add(text.substring(start));
    return pieces;
  }

  public String[] split(String text, int limit) {
    List<String> pieces = pieces(text, limit, 1);
    if (limit == 0 && !text.isEmpty())
      while (!pieces.isEmpty() && pieces.get(pieces.size() - 1).isEmpty())
        pieces.remove(pieces.size() - 1);
    return pieces.toArray(new String[0]);
  }

  public String replace(String text, String replacement, int most) {
    if (replacement.contains("$") || replacement.contains("\\")) throw unsupported();
    return String.join(replacement, pieces(text, most + 1, 0));
  }
}

package io.dxtransform.step.sql;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A Java regular expression so plain that a database's engine finds the same matches: a sequence of
 * character classes, each with a greedy count, and perhaps groups and anchors around them.
 *
 * <pre>
 * Java:       ^(\d{3})\d+
 * PostgreSQL: \A([0-9]{3})[0-9]{1,}
 * </pre>
 */
public final class PlainRegex {
  /** What a dot does not match in Java. */
  public static final String LINE_ENDS = "\n\r\u0085\u2028\u2029";

  static final int UNBOUNDED = Integer.MAX_VALUE;

  /** Each ambiguous count multiplies a backtracking engine's work by the length of the text. */
  private static final int MOST_AMBIGUOUS = 2;

  /** A character class with its count, and the parentheses around it. */
  static final class Atom {
    final CharacterClass members;
    final int min;
    final int max;
    final int opens;
    final int closes;

    Atom(CharacterClass members, int min, int max, int opens, int closes) {
      this.members = members;
      this.min = min;
      this.max = max;
      this.opens = opens;
      this.closes = closes;
    }
  }

  private enum End {
    ANYWHERE,
    /** Java's {@code $}, which also matches before a line end that ends the text. */
    OF_LAST_LINE,
    OF_TEXT
  }

  private final List<Atom> atoms;
  private final boolean atStart;
  private final End end;

  private PlainRegex(List<Atom> atoms, boolean atStart, End end) {
    this.atoms = atoms;
    this.atStart = atStart;
    this.end = end;
  }

  /** Expressions of which one is found in a text exactly if the pattern matches the whole of it. */
  public static List<PlainRegex> forWholeText(Pattern pattern) throws NoSqlForm {
    List<PlainRegex> alternatives = new ArrayList<>();
    for (List<Atom> atoms : new RegexParser(pattern.pattern()).alternatives) {
      PlainRegex alternative = new PlainRegex(atoms, true, End.OF_TEXT);
      RegexParser.require(alternative.ambiguousCounts() <= MOST_AMBIGUOUS);
      alternatives.add(alternative);
    }
    return alternatives;
  }

  /**
   * An expression whose matches and groups are the pattern's. Java takes the first match that it
   * finds and PostgreSQL the longest, which is the same if no count is ambiguous or only one
   * varies.
   */
  public static PlainRegex forReplacing(Pattern pattern) throws NoSqlForm {
    RegexParser parsed = new RegexParser(pattern.pattern());
    RegexParser.require(parsed.alternatives.size() == 1);
    List<Atom> atoms = parsed.alternatives.get(0);
    PlainRegex regex =
        new PlainRegex(atoms, parsed.atStart, parsed.atEnd ? End.OF_LAST_LINE : End.ANYWHERE);
    // Engines disagree on where to go on after an empty match.
    RegexParser.require(atoms.stream().anyMatch(atom -> atom.min > 0));
    RegexParser.require(
        !regex.backtracks() || atoms.stream().filter(atom -> atom.min < atom.max).count() == 1);
    // $ has further rules for a match that ends inside a line end.
    RegexParser.require(
        !parsed.atEnd || !firstOf(Lists.reverse(atoms)).overlaps(CharacterClass.LINE_ENDS));
    return regex;
  }

  /** The characters with which a match of these atoms can start. */
  private static CharacterClass firstOf(List<Atom> atoms) {
    CharacterClass first = CharacterClass.NONE;
    for (Atom atom : atoms) {
      first = first.plus(atom.members);
      if (atom.min > 0) {
        break;
      }
    }
    return first;
  }

  /** Whether an atom may have to leave some of its characters to those after it. */
  private boolean isAmbiguous(int index) {
    Atom atom = atoms.get(index);
    return atom.min < atom.max
        && atom.members.overlaps(firstOf(atoms.subList(index + 1, atoms.size())));
  }

  private long ambiguousCounts() {
    return IntStream.range(0, atoms.size()).filter(this::isAmbiguous).count();
  }

  /** Whether an engine that limits its backtracking could give up on a long text. */
  public boolean backtracks() {
    return ambiguousCounts() > 0;
  }

  /** The expression for an engine, in ASCII. */
  public String spelled(RegexSyntax syntax) {
    StringBuilder text = new StringBuilder(atStart ? "\\A" : "");
    for (int i = 0; i < atoms.size(); i++) {
      Atom atom = atoms.get(i);
      text.append(StringUtils.repeat('(', atom.opens)).append(atom.members.spelled(syntax));
      if (atom.min < atom.max) {
        text.append('{').append(atom.min).append(',').append(atom.max == UNBOUNDED ? "" : atom.max);
        text.append(syntax.hasPossessives && !isAmbiguous(i) ? "}+" : "}");
      } else if (atom.min != 1) {
        text.append('{').append(atom.min).append('}');
      }
      text.append(StringUtils.repeat(')', atom.closes));
    }
    if (end == End.OF_LAST_LINE) {
      text.append(
          "(?=(?:\\r\\n|" + CharacterClass.LINE_ENDS.spelled(syntax) + ")?" + syntax.end + ")");
    }
    return text.append(end == End.OF_TEXT ? syntax.end : "").toString();
  }

  /**
   * The same as a LIKE pattern with the escape character {@code !}, or null. It holds only for text
   * without {@link #LINE_ENDS}, and no other text matches.
   */
  public @Nullable String asLike() {
    StringBuilder like = new StringBuilder();
    for (Atom atom : atoms) {
      int member = atom.members.onlyMember();
      if (atom.members.hasSameMembers(CharacterClass.LINE_ENDS.negated())
          && (atom.max == atom.min || atom.max == UNBOUNDED)) {
        like.append(StringUtils.repeat('_', atom.min)).append(atom.max == UNBOUNDED ? "%" : "");
      } else if (member >= 0 && atom.max == atom.min && LINE_ENDS.indexOf(member) < 0) {
        like.append(
            StringUtils.repeat(("%_!".indexOf(member) < 0 ? "" : "!") + (char) member, atom.min));
      } else {
        return null;
      }
    }
    return end == End.OF_TEXT ? like.toString() : null;
  }
}

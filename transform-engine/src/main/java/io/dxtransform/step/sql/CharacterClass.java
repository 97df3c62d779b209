package io.dxtransform.step.sql;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;

/** A set of code points. It has all of those above U+FFFF or none. */
final class CharacterClass {
  static final CharacterClass NONE = new CharacterClass(ImmutableRangeSet.of());
  static final CharacterClass ANY = range(0, Character.MAX_CODE_POINT);
  static final CharacterClass LINE_ENDS = of(PlainRegex.LINE_ENDS);
  static final CharacterClass DIGITS = range('0', '9');
  static final CharacterClass SPACES = of(" \t\n\u000B\f\r");
  static final CharacterClass WORD =
      DIGITS.plus(range('a', 'z')).plus(range('A', 'Z')).plus(of("_"));

  /** Each range is closed below and open above, so that neighbours merge. */
  private final ImmutableRangeSet<Integer> ranges;

  private CharacterClass(RangeSet<Integer> ranges) {
    this.ranges = ImmutableRangeSet.copyOf(ranges);
  }

  static CharacterClass range(int first, int last) {
    return new CharacterClass(ImmutableRangeSet.of(Range.closedOpen(first, last + 1)));
  }

  private static CharacterClass of(String members) {
    return members.chars().mapToObj(c -> range(c, c)).reduce(NONE, CharacterClass::plus);
  }

  CharacterClass plus(CharacterClass other) {
    return new CharacterClass(ranges.union(other.ranges));
  }

  CharacterClass negated() {
    return new CharacterClass(ANY.ranges.difference(ranges));
  }

  /** As under Java's {@code (?i)}, which knows only ASCII's letters. */
  CharacterClass inBothCases() {
    RangeSet<Integer> both = TreeRangeSet.create(ranges);
    for (int lower = 'a'; lower <= 'z'; lower++) {
      int upper = Character.toUpperCase(lower);
      if (ranges.contains(lower) || ranges.contains(upper)) {
        both.add(Range.closedOpen(lower, lower + 1));
        both.add(Range.closedOpen(upper, upper + 1));
      }
    }
    return new CharacterClass(both);
  }

  boolean overlaps(CharacterClass other) {
    return !ranges.intersection(other.ranges).isEmpty();
  }

  boolean hasSameMembers(CharacterClass other) {
    return ranges.equals(other.ranges);
  }

  /** The one member, or -1 if there are more. */
  int onlyMember() {
    Range<Integer> span = ranges.span();
    return span.upperEndpoint() == span.lowerEndpoint() + 1 ? span.lowerEndpoint() : -1;
  }

  /** Lists the members one by one, since what {@code \d} or a dot means differs between engines. */
  String spelled(RegexSyntax syntax) {
    if (onlyMember() >= 0) {
      return syntax.character(onlyMember());
    } else if (hasSameMembers(ANY)) {
      return syntax.anyCharacter;
    }
    boolean negates = ranges.contains(Character.MAX_CODE_POINT);
    StringBuilder text = new StringBuilder(negates ? "[^" : "[");
    for (Range<Integer> range : (negates ? negated() : this).ranges.asRanges()) {
      int last = range.upperEndpoint() - 1;
      text.append(syntax.character(range.lowerEndpoint()));
      text.append(last == range.lowerEndpoint() ? "" : "-" + syntax.character(last));
    }
    return text.append(']').toString();
  }
}

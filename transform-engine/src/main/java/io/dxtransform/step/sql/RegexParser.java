package io.dxtransform.step.sql;

import com.google.common.collect.ImmutableList;
import io.dxtransform.step.sql.PlainRegex.Atom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads a valid Java regular expression as sequences of atoms, one for each way through its
 * alternatives. It declines whatever it does not know.
 */
final class RegexParser {
  private static final Pattern FLAGS = Pattern.compile("\\(\\?([is]+)\\)");
  private static final Pattern COUNT = Pattern.compile("[*+?]|\\{(\\d{1,2})(,(\\d{1,2})?)?}");
  private static final Pattern UNICODE = Pattern.compile("u(\\p{XDigit}{4})");
  private static final int MOST_ALTERNATIVES = 16;

  /** PostgreSQL unrolls each count, and fails on an expression that gets too large. */
  private static final int MOST_CHARACTERS = 200;

  /** A replacement can name no later group in SQL. */
  private static final int MOST_GROUPS = 9;

  final List<List<Atom>> alternatives;
  final boolean atStart;
  boolean atEnd;

  private final String text;
  private final boolean ignoresCase;
  private final boolean dotMatchesAll;
  private int position;
  private int groups;

  RegexParser(String text) throws NoSqlForm {
    this.text = text;
    Matcher flags = take(FLAGS);
    ignoresCase = flags != null && flags.group(1).contains("i");
    dotMatchesAll = flags != null && flags.group(1).contains("s");
    atStart = take("^");
    alternatives = alternatives();
    for (List<Atom> atoms : alternatives) {
      require(
          atoms.stream()
                  .mapToInt(atom -> atom.max == PlainRegex.UNBOUNDED ? atom.min + 1 : atom.max)
                  .sum()
              <= MOST_CHARACTERS);
    }
  }

  static void require(boolean plain) throws NoSqlForm {
    if (!plain) {
      throw new NoSqlForm("the source's regular expressions are Java's only in plainer cases");
    }
  }

  private boolean take(String expected) {
    boolean found = text.startsWith(expected, position);
    position += found ? expected.length() : 0;
    return found;
  }

  private @Nullable Matcher take(Pattern expected) {
    Matcher matcher = expected.matcher(text).region(position, text.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    position = matcher.end();
    return matcher;
  }

  private List<List<Atom>> alternatives() throws NoSqlForm {
    List<List<Atom>> all = new ArrayList<>();
    do {
      all.addAll(sequence());
      require(all.size() <= MOST_ALTERNATIVES);
    } while (take("|"));
    return all;
  }

  private List<List<Atom>> sequence() throws NoSqlForm {
    List<List<Atom>> heads = Collections.singletonList(Collections.emptyList());
    while (position < text.length() && "|)".indexOf(text.charAt(position)) < 0) {
      if (position == text.length() - 1 && take("$")) {
        atEnd = true;
        break;
      }
      List<List<Atom>> tails =
          take("(") ? group() : Collections.singletonList(Collections.singletonList(atom()));
      require(heads.size() * tails.size() <= MOST_ALTERNATIVES);
      List<List<Atom>> longer = new ArrayList<>();
      for (List<Atom> head : heads) {
        tails.forEach(
            tail -> longer.add(ImmutableList.<Atom>builder().addAll(head).addAll(tail).build()));
      }
      heads = longer;
      require(heads.get(0).size() <= MOST_CHARACTERS);
    }
    return heads;
  }

  /** A count after it is declined, as a character that cannot start an atom. */
  private List<List<Atom>> group() throws NoSqlForm {
    boolean captures = !take("?:");
    require(++groups <= MOST_GROUPS);
    List<List<Atom>> inside = alternatives();
    require(take(")"));
    for (int i = 0; captures && i < inside.size(); i++) {
      List<Atom> atoms = new ArrayList<>(inside.get(i));
      require(!atoms.isEmpty());
      Atom first = atoms.get(0);
      atoms.set(0, new Atom(first.members, first.min, first.max, first.opens + 1, first.closes));
      Atom last = atoms.remove(atoms.size() - 1);
      atoms.add(new Atom(last.members, last.min, last.max, last.opens, last.closes + 1));
      inside.set(i, atoms);
    }
    return inside;
  }

  private Atom atom() throws NoSqlForm {
    CharacterClass members = members();
    Matcher count = take(COUNT);
    int min = 1;
    int max = 1;
    if (count != null && count.group(1) == null) {
      min = count.group().equals("+") ? 1 : 0;
      max = count.group().equals("?") ? 1 : PlainRegex.UNBOUNDED;
    } else if (count != null) {
      min = Integer.parseInt(count.group(1));
      max = count.group(2) == null ? min : NumberUtils.toInt(count.group(3), PlainRegex.UNBOUNDED);
    }
    require(max > 0);
    return new Atom(members, min, max, 0, 0);
  }

  private CharacterClass members() throws NoSqlForm {
    if (take(".")) {
      return dotMatchesAll ? CharacterClass.ANY : CharacterClass.LINE_ENDS.negated();
    } else if (take("[")) {
      return brackets();
    }
    CharacterClass named = named("\\d", "\\s", "\\w");
    CharacterClass opposite = named == null ? named("\\D", "\\S", "\\W") : null;
    if (named != null) {
      return named;
    } else if (opposite != null) {
      return opposite.negated();
    }
    int c = character("^$*+?{}]");
    return inCase(CharacterClass.range(c, c));
  }

  private @Nullable CharacterClass named(String digits, String spaces, String word) {
    if (take(digits)) {
      return CharacterClass.DIGITS;
    }
    return take(spaces) ? CharacterClass.SPACES : take(word) ? CharacterClass.WORD : null;
  }

  private CharacterClass brackets() throws NoSqlForm {
    boolean negates = take("^");
    CharacterClass members = take("-") ? CharacterClass.range('-', '-') : CharacterClass.NONE;
    do {
      CharacterClass named = named("\\d", "\\s", "\\w");
      if (named != null) {
        members = members.plus(named);
      } else if (text.startsWith("-]", position)) {
        position++;
        members = members.plus(CharacterClass.range('-', '-'));
      } else {
        int first = character("[]&-");
        int last = !text.startsWith("-]", position) && take("-") ? character("[]&-") : first;
        // Java can start a match in the middle of a surrogate pair.
        require(last < Character.MIN_SURROGATE || first > Character.MAX_SURROGATE);
        members = members.plus(CharacterClass.range(first, last));
      }
    } while (!take("]"));
    return negates ? inCase(members).negated() : inCase(members);
  }

  private CharacterClass inCase(CharacterClass members) {
    return ignoresCase ? members.inBothCases() : members;
  }

  /** One character, which may be escaped. Those that are special here are declined. */
  private int character(String special) throws NoSqlForm {
    boolean escaped = take("\\");
    Matcher unicode = escaped ? take(UNICODE) : null;
    require(unicode != null || position < text.length());
    char c =
        unicode == null ? text.charAt(position++) : (char) Integer.parseInt(unicode.group(1), 16);
    require(c != 0 && !Character.isSurrogate(c) && (escaped || special.indexOf(c) < 0));
    if (!escaped || unicode != null || !Character.isLetterOrDigit(c)) {
      return c;
    }
    require("tnr".indexOf(c) >= 0);
    return c == 't' ? '\t' : c == 'n' ? '\n' : '\r';
  }
}

package io.dxtransform.cli.scan;

import io.dxtransform.detect.Detection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Counts how many of a column's values look like each kind of personal data, and judges it. */
final class ColumnSample {
  static final int CHARACTERS_READ = 65_536;

  /** A document may use values as its keys. */
  private static final int MOST_KEYS = 1000;

  private static final int ROWS_OF_A_KEY = 3;

  private static final int LONGEST_ID = 64;

  final String name;
  final ValueType type;

  private final Map<SensitiveKind, Integer> matches = new EnumMap<>(SensitiveKind.class);

  /** A sample for each key of its documents, by the key of the object around it. */
  private final Map<String, Map<String, ColumnSample>> objects = new TreeMap<>();

  private int keys;
  private int sampled;
  private int switches;
  private int withDigits;
  private int identifiers;
  private int numbers;
  private int personalNumbers;
  private int personalTexts;

  ColumnSample(String name, ValueType type) {
    this.name = name;
    this.type = type;
  }

  /** A value as all judges see it: cut to a length, and empty for NULL. */
  static String cut(@Nullable String value) {
    return value == null ? "" : StringUtils.left(value, CHARACTERS_READ).trim();
  }

  void add(@Nullable String value) {
    String text = cut(value);
    count(text);
    for (DocumentField field : DocumentField.in(text)) {
      ColumnSample sample =
          objects.getOrDefault(field.parent, Collections.emptyMap()).get(field.key);
      if (sample == null && keys++ < MOST_KEYS) {
        sample = new ColumnSample(field.key, field.type);
        objects.computeIfAbsent(field.parent, parent -> new TreeMap<>()).put(field.key, sample);
      }
      if (sample != null) {
        sample.count(cut(field.value));
      }
    }
  }

  private void count(String text) {
    if (text.isEmpty()) {
      return;
    }
    sampled++;
    switches += ValueShapes.isSwitch(text) ? 1 : 0;
    withDigits += StringUtils.containsAny(text, "0123456789") ? 1 : 0;
    identifiers +=
        text.chars().limit(LONGEST_ID).filter(Character::isDigit).count() * 3
                > Math.min(text.length(), LONGEST_ID)
            ? 1
            : 0;
    List<Detection> found = ValueShapes.detect(text);
    SensitiveKind shape = ValueShapes.of(text, found);
    if (shape != null) {
      matches.merge(shape, 1, Integer::sum);
    }
    if (StringUtils.isNumeric(text)) {
      numbers++;
      personalNumbers += found.size();
    } else if (!found.isEmpty()) {
      personalTexts++;
    }
  }

  boolean isEmpty() {
    return sampled == 0;
  }

  /**
   * The likeliest kind: values count for more than a name, and what only a part holds for least.
   */
  @Nullable Guess classify(NameHints names) {
    Guess best = null;
    int bestRank = 0;
    for (SensitiveKind kind : SensitiveKind.values()) {
      int count = matches.getOrDefault(kind, 0);
      // One long number in ten passes a check digit by chance, but no text holds a key by chance.
      boolean byValues = count > 0 && (count * 2 >= sampled || kind == SensitiveKind.SECRET);
      boolean byName = (names.suggest(kind, name) || holdsLogins(kind)) && !valuesRuleOut(kind);
      int rank = kind.fits(type) ? (byName ? 1 : 0) + (byValues ? 2 : 0) : 0;
      if (rank > bestRank) {
        String evidence = !byValues ? "its name" : (byName ? "its name, and " : "") + share(count);
        best = new Guess(kind, evidence);
        bestRank = rank;
      }
    }
    return best != null ? best : byTypeOrParts();
  }

  /** A user_id is most often a number or a UUID. One with few digits is what the user types. */
  private boolean holdsLogins(SensitiveKind kind) {
    return kind == SensitiveKind.USER_NAME
        && identifiers * 2 < sampled
        && name.matches("(?i)(.*_)?(user_?id|uid)");
  }

  private boolean valuesRuleOut(SensitiveKind kind) {
    if (sampled == 0) {
      return false;
    } else if (kind == SensitiveKind.PHONE
        && withDigits == 0
        && NameHints.words(name).endsWith("contact")) {
      // It is a person's name, then.
      return true;
    }
    // A column such as created_by or manager holds either a name or the number of a row.
    boolean isReference =
        numbers == sampled
            && (kind == SensitiveKind.NAME
                || (kind == SensitiveKind.USER_NAME && NameHints.words(name).endsWith("by")));
    return switches == sampled || isReference;
  }

  private @Nullable Guess byTypeOrParts() {
    if (type == ValueType.NETWORK || type == ValueType.POINT) {
      return new Guess(
          type == ValueType.POINT ? SensitiveKind.COORDINATES : SensitiveKind.IP_ADDRESS,
          "its type");
    }
    Guess document = new Guess(SensitiveKind.DOCUMENT, "its keys");
    objects.forEach(
        (parent, members) -> {
          SensitiveKind whole = NameHints.ofObject(parent, members.keySet());
          if (whole != null) {
            document.keys.put(parent, whole);
            return;
          }
          NameHints names = new NameHints(parent.isEmpty() ? name : parent, members.keySet());
          for (ColumnSample member : members.values()) {
            Guess guess = member.classify(names);
            // A key that is rare and says nothing may itself be a value.
            if (guess != null
                && (member.sampled >= ROWS_OF_A_KEY || names.suggest(guess.kind, member.name))) {
              document.keys.putIfAbsent(member.name, guess.kind);
            }
          }
        });
    // JSON's escapes can hide from the detectors what a member shows them.
    int escaped =
        objects.values().stream()
            .flatMap(members -> members.values().stream())
            .mapToInt(member -> member.personalTexts)
            .max()
            .orElse(0);
    int count =
        Math.max(personalTexts, Math.min(escaped, sampled))
            + (personalNumbers * 2 >= numbers ? personalNumbers : 0);
    if (!document.keys.isEmpty()) {
      return document;
    }
    return count > 0 && type.holdsText() ? new Guess(SensitiveKind.FREE_TEXT, share(count)) : null;
  }

  private String share(int count) {
    return String.format(
        Locale.ROOT, "%,d of %,d value%s", count, sampled, sampled == 1 ? "" : "s");
  }
}

package io.dxtransform.cli.scan;

import io.dxtransform.coverage.Remnant;
import io.dxtransform.detect.DetectedKind;
import io.dxtransform.detect.Detection;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Looks in what the rules return for the personal data that a raw value held. */
public final class Remnants {
  /** Anything shorter turns up in other text by chance. */
  private static final int SHORTEST = 4;

  private Remnants() {}

  /**
   * A fake looks as real as the value that it replaces, so only the raw value's own data counts.
   */
  public static Remnant of(String rawValue, String shownValue) {
    String raw = ColumnSample.cut(rawValue);
    String shown = ColumnSample.cut(shownValue);
    List<DocumentField> rawFields = DocumentField.in(raw);
    List<DocumentField> shownFields = DocumentField.in(shown);
    String letters = lettersAndDigits(shown + valuesOf(shownFields));
    String text = raw + valuesOf(rawFields);
    for (Detection found : ValueShapes.detect(text)) {
      String data = text.substring(found.start, found.end);
      // Without its punctuation, the masked a*@b.io would be found in the raw a@b.io.
      if (StringUtils.containsIgnoreCase(shown, data)
          || (found.kind != DetectedKind.EMAIL
              && found.kind != DetectedKind.IP
              && letters.contains(lettersAndDigits(data)))) {
        return Remnant.PERSONAL_DATA;
      }
    }
    return keepsField(rawFields, shownFields) || keepsAll(raw, shown)
        ? Remnant.LIKENESS
        : Remnant.NONE;
  }

  /** JSON's escapes can hide data from the detectors. */
  private static String valuesOf(List<DocumentField> fields) {
    return fields.stream().map(field -> "\n" + field.value).collect(Collectors.joining());
  }

  /** As after a step that only pads a value, or changes its letter case. */
  private static boolean keepsAll(String raw, String shown) {
    return raw.length() >= SHORTEST
        && !raw.equals(shown)
        && StringUtils.containsIgnoreCase(shown, raw);
  }

  private static boolean keepsField(List<DocumentField> raw, List<DocumentField> shown) {
    Set<List<String>> kept = new HashSet<>();
    shown.forEach(field -> kept.add(Arrays.asList(field.key, field.value)));
    Map<String, Set<String>> objects = new HashMap<>();
    raw.forEach(
        field -> objects.computeIfAbsent(field.parent, key -> new HashSet<>()).add(field.key));
    Map<String, NameHints> names = new HashMap<>();
    for (DocumentField field : raw) {
      if (kept.contains(Arrays.asList(field.key, field.value))
          && !field.value.isEmpty()
          && !ValueShapes.isSwitch(field.value)) {
        Set<String> members = objects.getOrDefault(field.parent, Collections.emptySet());
        NameHints siblings =
            names.computeIfAbsent(field.parent, parent -> new NameHints(parent, members));
        if (NameHints.ofObject(field.parent, members) != null
            || Arrays.stream(SensitiveKind.values())
                .anyMatch(kind -> kind.fits(field.type) && siblings.suggest(kind, field.key))) {
          return true;
        }
      }
    }
    return false;
  }

  static String lettersAndDigits(String text) {
    StringBuilder letters = new StringBuilder();
    text.codePoints()
        .filter(Character::isLetterOrDigit)
        .map(Character::toLowerCase)
        .forEach(letters::appendCodePoint);
    return letters.toString();
  }
}

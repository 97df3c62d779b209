package io.dxtransform.rules;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.value.Formats;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.lang3.time.FastDateFormat;

/** Reads the {@code column} section: date formats, time zone and encoding. */
final class FormatSettings {
  private FormatSettings() {}

  /** The parent holds {@code column}. */
  static Formats formats(RulesNode parent) {
    RulesNode column = parent.find("column");
    if (column == null) {
      return Formats.DEFAULT;
    }
    column.only(
        "timeZone", "datetimeFormat", "dateFormat", "timeFormat", "extraFormats", "encoding");
    List<String> extra =
        column.items("extraFormats").stream()
            .map(FormatSettings::pattern)
            .collect(Collectors.toList());
    return new Formats(
        pattern(column, "datetimeFormat", Formats.DATETIME),
        pattern(column, "dateFormat", Formats.DATE),
        pattern(column, "timeFormat", Formats.TIME),
        column.has("extraFormats") ? extra : Formats.EXTRA,
        column.has("timeZone") ? zone(column.get("timeZone")) : null,
        column.has("encoding") ? encoding(column.get("encoding")) : StandardCharsets.UTF_8);
  }

  private static String pattern(RulesNode column, String key, String fallback) {
    return column.has(key) ? pattern(column.get(key)) : fallback;
  }

  private static String pattern(RulesNode place) {
    String pattern = place.nonEmptyText();
    try {
      return FastDateFormat.getInstance(pattern).getPattern();
    } catch (IllegalArgumentException e) {
      throw place.error("bad date format: " + e.getMessage());
    }
  }

  /** TimeZone would take a mistyped name for GMT, so ZoneId reads it. */
  private static TimeZone zone(RulesNode place) {
    try {
      return TimeZone.getTimeZone(ZoneId.of(place.text(), ZoneId.SHORT_IDS).normalized());
    } catch (DateTimeException e) {
      throw place.unknown("time zone", place.text(), new TreeSet<>(ZoneId.getAvailableZoneIds()));
    }
  }

  private static Charset encoding(RulesNode place) {
    try {
      return Charset.forName(place.text());
    } catch (IllegalArgumentException e) {
      throw place.unknown("encoding", place.text(), Charset.availableCharsets().keySet());
    }
  }
}

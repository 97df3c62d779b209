package io.dxtransform.rules;

import io.dxtransform.chain.runtime.Policy;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.value.Formats;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.lang3.time.FastDateFormat;

/** Reads the sections that a rules file and a job have in common. */
final class RuleSettings {
  private RuleSettings() {}

  /** The parent holds {@code errorLimit} and {@code speed}. */
  static Policy policy(RulesNode parent, RulesNode dirtyLog) {
    RulesNode limit = parent.section("errorLimit").only("record", "percentage");
    RulesNode speed = parent.section("speed").only("record", "byte");
    BigDecimal share = BigDecimal.ONE.negate();
    if (isSet(limit, "percentage")) {
      share = limit.get("percentage").number();
      if (share.signum() < 0 || share.compareTo(BigDecimal.ONE) > 0) {
        throw limit.get("percentage").error("this is a share from 0 to 1, so 2% is 0.02");
      }
    }
    return new Policy(
        isSet(limit, "record") ? limit.get("record").whole(0, Long.MAX_VALUE) : -1,
        share,
        rate(speed, "record"),
        rate(speed, "byte"),
        dirtyLog.flag("values", false),
        dirtyLog.flag("warn", false));
  }

  private static boolean isSet(RulesNode section, String key) {
    return section.has(key) && !section.get(key).isNull();
  }

  private static long rate(RulesNode speed, String key) {
    return isSet(speed, key) ? speed.get(key).whole(Long.MIN_VALUE, Long.MAX_VALUE) : 0;
  }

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
            .map(RuleSettings::pattern)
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

package io.dxtransform.rules.expression;

import io.dxtransform.rules.json.RulesNode;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The names that one connection's expressions and scripts can see. Their values are only data. */
public final class Variables {
  private final Map<String, Object> values = new HashMap<>();
  private final Map<String, String> properties = new HashMap<>();

  /** An option beats a system property, which beats the clock. Nothing beats a given login. */
  public Variables(Map<String, String> options, @Nullable String user) {
    LocalDateTime now = LocalDateTime.now(ZoneId.systemDefault());
    values.put("date", now.toLocalDate().toString());
    values.put("year", (long) now.getYear());
    values.put("quarter", now.getLong(IsoFields.QUARTER_OF_YEAR));
    values.put("month", (long) now.getMonthValue());
    values.put("week", now.getLong(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
    values.put("day", (long) now.getDayOfMonth());
    values.put("hour", (long) now.getHour());
    values.put("minute", (long) now.getMinute());
    Properties system = System.getProperties();
    for (String name : system.stringPropertyNames()) {
      if (name.indexOf('.') < 0) {
        properties.put(name, system.getProperty(name, ""));
      }
    }
    values.putAll(properties);
    values.putAll(options);
    values.put("env", System.getenv());
    if (user != null) {
      values.put("user", user);
    }
  }

  /** What a script sees as {@code vars}. */
  public Map<String, Object> asMap() {
    return Collections.unmodifiableMap(values);
  }

  /** The value of a plain name or of {@code env.NAME}; null if there is none. */
  public @Nullable Object find(String name) {
    return name.startsWith("env.") ? System.getenv(name.substring(4)) : values.get(name);
  }

  @Nullable String systemProperty(String name) {
    return properties.get(name);
  }

  /** Like {@link #find}, but an unknown name fails the connect. */
  public Object require(String name, RulesNode place) {
    Object value = find(name);
    if (value == null) {
      throw place.unknown("variable", name, namesLike(name));
    }
    return value;
  }

  private Collection<String> namesLike(String name) {
    if (!name.startsWith("env.")) {
      return new TreeSet<>(values.keySet());
    }
    return System.getenv().keySet().stream().map("env."::concat).collect(Collectors.toList());
  }
}

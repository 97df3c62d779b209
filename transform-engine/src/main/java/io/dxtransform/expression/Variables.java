package io.dxtransform.expression;

import io.dxtransform.config.Node;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.GregorianCalendar;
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
    Calendar now = new GregorianCalendar();
    now.setFirstDayOfWeek(Calendar.MONDAY);
    now.setMinimalDaysInFirstWeek(4);
    values.put("date", new java.sql.Date(now.getTimeInMillis()).toString());
    values.put("year", (long) now.get(Calendar.YEAR));
    values.put("quarter", now.get(Calendar.MONTH) / 3 + 1L);
    values.put("month", now.get(Calendar.MONTH) + 1L);
    values.put("week", (long) now.get(Calendar.WEEK_OF_YEAR));
    values.put("day", (long) now.get(Calendar.DAY_OF_MONTH));
    values.put("hour", (long) now.get(Calendar.HOUR_OF_DAY));
    values.put("minute", (long) now.get(Calendar.MINUTE));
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
  public Object require(String name, Node place) {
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

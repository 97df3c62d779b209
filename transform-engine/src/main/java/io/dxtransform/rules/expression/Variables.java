package io.dxtransform.rules.expression;

import io.dxtransform.rules.json.RulesNode;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.IsoFields;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The names that one connection's expressions and scripts can see. Their values are only data. */
public final class Variables {
  private final Map<String, Object> values = new HashMap<>();
  private final Map<String, String> properties = new HashMap<>();

  /** The variables that some role sets, but none of this user's. */
  private final Set<String> lacking = new TreeSet<>();

  private final Set<String> readByScripts = new HashSet<>();
  private boolean scriptsMayReadAny;

  /** Only the clock, the environment and the login, so no option or property has any effect. */
  public Variables(@Nullable String user) {
    this(Collections.emptyMap(), new Properties(), user);
  }

  /** An option beats a system property, which beats the clock. Nothing beats a given login. */
  public Variables(Map<String, String> options, Properties system, @Nullable String user) {
    LocalDateTime now = LocalDateTime.now(ZoneId.systemDefault());
    values.put("date", now.toLocalDate().toString());
    values.put("year", (long) now.getYear());
    values.put("quarter", now.getLong(IsoFields.QUARTER_OF_YEAR));
    values.put("month", (long) now.getMonthValue());
    values.put("week", now.getLong(IsoFields.WEEK_OF_WEEK_BASED_YEAR));
    values.put("day", (long) now.getDayOfMonth());
    values.put("hour", (long) now.getHour());
    values.put("minute", (long) now.getMinute());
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

  /**
   * Sets the variables of the user's roles. Those of all other roles become unknown, or a user
   * without the role could supply the value in the URL.
   */
  public void setFromRoles(Set<String> namesOfAllRoles, Map<String, Object> own) {
    values.keySet().removeAll(namesOfAllRoles);
    properties.keySet().removeAll(namesOfAllRoles);
    values.putAll(own);
    lacking.addAll(namesOfAllRoles);
    lacking.removeAll(own.keySet());
  }

  /** What a script sees as {@code vars}. It fails if the code names a variable the user lacks. */
  public Map<String, Object> allForScript(String code, RulesNode place) {
    if (!code.toLowerCase(Locale.ROOT).contains("vars")) {
      return Collections.emptyMap();
    }
    for (String name : lacking) {
      // vars.region, vars?.region, vars['region'] or vars.get('region')
      if (Pattern.compile("(?U)vars\\W+(get\\W+)?" + name + "\\b").matcher(code).find()) {
        require(name, place);
      }
    }
    scriptsMayReadAny = true;
    return Collections.unmodifiableMap(values);
  }

  /** The value of {@code vars.NAME} in a script that is known to read only such names. */
  public Object oneForScript(String name, RulesNode place) {
    readByScripts.add(name);
    return require(name, place);
  }

  /** Whether the scripts that were given the other variables would see the same in these. */
  boolean lookTheSameToScriptsOf(Variables other) {
    return other.scriptsMayReadAny
        ? values.equals(other.values)
        : other.readByScripts.stream()
            .allMatch(name -> Objects.equals(find(name), other.find(name)));
  }

  /** The value of a plain name or of {@code env.NAME}; null if there is none. */
  @Nullable Object find(String name) {
    return name.startsWith("env.") ? System.getenv(name.substring(4)) : values.get(name);
  }

  @Nullable String systemProperty(String name) {
    return properties.get(name);
  }

  /** Like {@link #find}, but an unknown name fails the connect. */
  Object require(String name, RulesNode place) {
    Object value = find(name);
    if (value == null) {
      throw lacking.contains(name)
          ? place.error(
              "the variable \"" + name + "\" comes from a role, and no role of this user sets it")
          : place.unknown("variable", name, namesLike(name));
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

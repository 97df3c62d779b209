package io.dxtransform.jdbc;

import io.dxtransform.error.SqlState;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The options of the URL, each also a connection property that starts with {@code dx.}. */
enum Option {
  CONFIG("config", "The rules file: a path, or classpath: and a resource"),
  DIRTY_LOG("dirtyLog", "The file that dirty rows are logged to, in place of the rules' own"),
  PUSHDOWN("pushdown", "false keeps every step in the JVM", "true", "false");

  static final String PROPERTY_PREFIX = "dx.";
  static final String VARIABLE_PREFIX = "var.";

  private final String key;
  private final String description;
  private final String choices;

  Option(String key, String description, String... choices) {
    this.key = key;
    this.description = description;
    this.choices = String.join(" ", choices);
  }

  static Option named(String name) throws SQLException {
    for (Option option : values()) {
      if (option.key.equalsIgnoreCase(name)) {
        return option;
      }
    }
    String known =
        Arrays.stream(values()).map(option -> option.key).collect(Collectors.joining(", "));
    throw SqlState.CANNOT_CONNECT.error(
        "dxtransform has no option \""
            + name
            + "\". It has "
            + known
            + " and var.NAME. The real driver's options go in the real URL, which comes last.");
  }

  String checked(String value) throws SQLException {
    if (!choices.isEmpty()
        && !Arrays.asList(choices.split(" ")).contains(value.toLowerCase(Locale.ROOT))) {
      throw SqlState.CANNOT_CONNECT.error(
          "The option " + key + " takes " + choices.replace(" ", " or ") + ".");
    }
    return value;
  }

  DriverPropertyInfo describe(@Nullable String value) {
    DriverPropertyInfo info = new DriverPropertyInfo(PROPERTY_PREFIX + key, value);
    info.description = description;
    info.choices = choices.isEmpty() ? null : choices.split(" ");
    return info;
  }
}

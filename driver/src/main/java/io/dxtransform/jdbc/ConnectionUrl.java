package io.dxtransform.jdbc;

import io.dxtransform.error.SqlState;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A URL of ours and its properties, parted into our options and what the real driver gets. */
final class ConnectionUrl {
  static final Pattern PREFIX = Pattern.compile("jdbc:([a-z]+-)?dxtransform:");
  private static final Pattern OPTION =
      Pattern.compile("\\s*([^=;:/\\s]+)\\s*=([^;]*)(;[;\\s]*|$)");
  private static final Pattern REAL_URL = Pattern.compile("jdbc:|(?<!classpath|file)://");

  private final Map<Option, String> options = new EnumMap<>(Option.class);
  private final Map<String, String> variables = new HashMap<>();
  private final Properties properties = new Properties();
  private final String prefix;
  private final @Nullable String realUrl;

  /** The URL's options win over the properties. */
  ConnectionUrl(String url, Properties info) throws SQLException {
    info.stringPropertyNames()
        .forEach(name -> properties.setProperty(name, info.getProperty(name)));
    properties.putAll(info);
    for (Object key : new ArrayList<>(properties.keySet())) {
      if (key.toString().startsWith(Option.PROPERTY_PREFIX)) {
        set(
            key.toString().substring(Option.PROPERTY_PREFIX.length()),
            String.valueOf(properties.remove(key)));
      }
    }
    Matcher start = PREFIX.matcher(url);
    int at = start.lookingAt() ? start.end() : 0;
    Set<String> seen = new HashSet<>();
    for (Matcher option = OPTION.matcher(url);
        option.region(at, url.length()).lookingAt();
        at = option.end()) {
      String name = option.group(1);
      if (!seen.add(
          name.startsWith(Option.VARIABLE_PREFIX) ? name : name.toLowerCase(Locale.ROOT))) {
        throw SqlState.CANNOT_CONNECT.error("The URL gives the option " + name + " twice.");
      }
      set(name, option.group(2).trim());
    }
    prefix = url.substring(0, at);
    String rest = url.substring(at).trim();
    realUrl = rest.isEmpty() ? null : rest.startsWith("jdbc:") ? rest : "jdbc:" + rest;
  }

  private void set(String name, String value) throws SQLException {
    if (name.startsWith(Option.VARIABLE_PREFIX)) {
      variables.put(name.substring(Option.VARIABLE_PREFIX.length()), value);
      return;
    }
    Option option = Option.named(name);
    if (REAL_URL.matcher(value).find()) {
      throw SqlState.CANNOT_CONNECT.error(
          "The option " + name + " runs into the real URL. End it with a semicolon.");
    }
    // Tools send every property that the driver lists, filled in or not.
    if (!value.isEmpty()) {
      options.put(option, option.checked(value));
    }
  }

  @Nullable String option(Option option) {
    return options.get(option);
  }

  String config() throws SQLException {
    String config = options.getOrDefault(Option.CONFIG, System.getenv("DXTRANSFORM_CONFIG"));
    if (config == null || config.isEmpty()) {
      throw SqlState.CANNOT_CONNECT.error(
          "dxtransform has no rules. Start the URL with jdbc:dxtransform:config=rules.json; or set the property dx.config or the environment variable DXTRANSFORM_CONFIG. The real URL comes last.");
    }
    return config;
  }

  @Nullable Path dirtyLog() throws SQLException {
    String path = options.get(Option.DIRTY_LOG);
    try {
      return path == null ? null : Paths.get(path);
    } catch (InvalidPathException e) {
      throw SqlState.CANNOT_CONNECT.error("The option dirtyLog is no path: " + e.getReason());
    }
  }

  boolean pushdown() {
    return !"false".equalsIgnoreCase(options.get(Option.PUSHDOWN));
  }

  Map<String, String> variables() {
    return variables;
  }

  /** The properties that are not ours. */
  Properties properties() {
    return properties;
  }

  @Nullable String realUrl() {
    return realUrl;
  }

  /** What metadata gives as the URL. It leads through this driver, and holds no password. */
  String shown() {
    String real = realUrl == null ? "" : realUrl;
    return prefix.replaceAll("\\s*var\\.[^;]*;?", "") + Passwords.withoutAny(real);
  }
}

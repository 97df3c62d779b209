package io.dxtransform.calcite;

import io.dxtransform.calcite.read.Namespace;
import io.dxtransform.calcite.read.ScanConnectionPool;
import io.dxtransform.database.Queries;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.rules.Rules;
import io.dxtransform.rules.RulesFile;
import io.dxtransform.rules.SourceRule;
import io.dxtransform.source.RealDriver;
import io.dxtransform.source.Source;
import io.dxtransform.source.SourceLogin;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Opens the {@code sources} of a rules file. */
final class NamedSources {
  private final Map<String, Source> byName = new LinkedHashMap<>();
  private final Map<Source, ScanConnectionPool> pools = new LinkedHashMap<>();
  private final Map<String, String> schemas = new HashMap<>();
  private final Rules rules;
  private final SourceLogin user;

  /** Each connection goes into the given list as it opens, for the caller to close. */
  NamedSources(
      RulesFile file,
      Map<String, String> vars,
      Properties info,
      @Nullable List<String> roles,
      ClassLoader host,
      List<AutoCloseable> opened)
      throws SQLException {
    Map<String, Source> byLogin = new LinkedHashMap<>();
    // Sources on one database share their aliases, so that a rule for one holds in the others.
    Map<String, Map<String, String>> aliasesByDatabase = new HashMap<>();
    Map<Source, Map<String, String>> aliases = new LinkedHashMap<>();
    for (SourceRule rule : file.sources(vars, info.getProperty("user"))) {
      String name = Objects.requireNonNull(rule.name());
      RealDriver driver = RealDriver.find(rule.url(), credentials(rule, info), host);
      // A driver may add to the properties as it connects.
      String login = driver.identity();
      Source source = byLogin.get(login);
      if (source == null) {
        source = connect(driver, name);
        opened.add(source);
        byLogin.put(login, source);
        source.database().enableStreaming();
        String database = source.database().identity(rule.url().replaceAll("^jdbc:|\\?.*", ""));
        aliases.put(source, aliasesByDatabase.computeIfAbsent(database, unused -> new HashMap<>()));
      }
      byName.put(name, source);
      schemas.put(name, schema(source, rule));
      Objects.requireNonNull(aliases.get(source)).put(name, schemas.get(name));
    }
    if (byName.isEmpty()) {
      throw SqlState.CANNOT_CONNECT.error("The rules file has no \"sources\".");
    }
    user = new SourceLogin(byName.values().iterator().next().database(), info.getProperty("user"));
    rules = user.rules(file, vars, roles);
    for (Source source : byLogin.values()) {
      source.apply(rules, Objects.requireNonNull(aliases.get(source)));
      pools.put(source, new ScanConnectionPool(source));
    }
    opened.addAll(pools.values());
    Source.checkRules(rules, byLogin.values());
  }

  private static Properties credentials(SourceRule rule, Properties info) throws SQLException {
    Properties credentials = new Properties();
    String user = rule.user() != null ? rule.user() : info.getProperty("user");
    // The client's password is for the client's login, and must not go with another's name.
    String client = info.getProperty("user", "");
    boolean own = client.isEmpty() || client.equals(user);
    String password =
        rule.password() == null && own ? info.getProperty("password") : rule.password();
    if (user != null && (rule.user() != null || !user.isEmpty())) {
      credentials.setProperty("user", user);
    }
    if (password != null && (rule.password() != null || !password.isEmpty())) {
      credentials.setProperty("password", password);
    }
    return credentials;
  }

  private static Source connect(RealDriver driver, String name) throws SQLException {
    try {
      return new Source(driver);
    } catch (SQLException e) {
      throw new SQLException(
          "Cannot connect to the source \"" + name + "\": " + e.getMessage(),
          e.getSQLState(),
          e.getErrorCode(),
          e);
    }
  }

  /** The first source's login, which decides the roles. */
  SourceLogin user() {
    return user;
  }

  Rules rules() {
    return rules;
  }

  /** Names with the same URL and user share one source. */
  Map<String, Source> byName() {
    return byName;
  }

  void addTo(Namespace namespace) {
    byName.forEach(
        (name, source) ->
            namespace.add(
                name,
                Objects.requireNonNull(pools.get(source)),
                Objects.requireNonNull(schemas.get(name))));
  }

  /** The schema that a source's name stands for, as the database spells it. */
  private static String schema(Source source, SourceRule rule) throws SQLException {
    Connection connection = source.connection();
    DatabaseMetaData meta = connection.getMetaData();
    boolean catalogs = source.dialect().has(Trait.CATALOG_IS_SCHEMA);
    List<String> all =
        Queries.readAll(catalogs ? meta.getCatalogs() : meta.getSchemas(), row -> row.getString(1));
    String wanted = rule.schema();
    if (all.isEmpty() && (wanted == null || wanted.equalsIgnoreCase("main"))) {
      return "";
    } else if (wanted == null) {
      wanted = catalogs ? connection.getCatalog() : connection.getSchema();
    }
    String named = StringUtils.defaultString(wanted);
    Optional<String> found = all.stream().filter(named::equalsIgnoreCase).findFirst();
    if (!found.isPresent()) {
      throw SqlState.CANNOT_CONNECT.error(
          "The source \""
              + rule.name()
              + (named.isEmpty() ? "\" has no current schema" : "\" has no schema \"" + named + '"')
              + ". Set its \"schema\" to one of "
              + StringUtils.abbreviate(String.join(", ", all), 300)
              + ".");
    }
    return all.contains(named) ? named : found.get();
  }
}

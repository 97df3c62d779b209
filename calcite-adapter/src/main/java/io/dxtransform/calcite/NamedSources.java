package io.dxtransform.calcite;

import io.dxtransform.calcite.read.Namespace;
import io.dxtransform.calcite.read.ScanConnectionPool;
import io.dxtransform.database.Queries;
import io.dxtransform.error.SqlState;
import io.dxtransform.protection.ProtectedCatalog;
import io.dxtransform.rules.Rules;
import io.dxtransform.rules.RulesFile;
import io.dxtransform.rules.SourceRule;
import io.dxtransform.source.RealDriver;
import io.dxtransform.source.Source;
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
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Opens the {@code sources} of a rules file. */
final class NamedSources {
  private final Map<String, ScanConnectionPool> sitesByName = new LinkedHashMap<>();
  private final Map<String, String> schemas = new HashMap<>();
  private final Rules rules;

  /** Each connection goes into the given list as it opens, for the caller to close. */
  NamedSources(
      RulesFile file,
      Map<String, String> vars,
      Properties info,
      ClassLoader host,
      List<AutoCloseable> opened)
      throws SQLException {
    Map<String, Login> byIdentity = new LinkedHashMap<>();
    Map<String, Login> logins = new LinkedHashMap<>();
    Map<String, Map<String, String>> aliases = new HashMap<>();
    for (SourceRule rule : file.sources(vars, info.getProperty("user"))) {
      String name = Objects.requireNonNull(rule.name());
      RealDriver driver = RealDriver.find(rule.url(), credentials(rule, info), host);
      // A driver may add to the properties as it connects.
      String identity = driver.identity();
      Login login = byIdentity.get(identity);
      if (login == null) {
        Connection connection = connect(driver, name);
        opened.add(connection);
        login = new Login(driver, connection, rule.url());
        byIdentity.put(identity, login);
      }
      logins.put(name, login);
      schemas.put(name, login.schema(rule));
      aliases
          .computeIfAbsent(login.database, unused -> new HashMap<>())
          .put(name, schemas.get(name));
    }
    if (logins.isEmpty()) {
      throw SqlState.CANNOT_CONNECT.error("The rules file has no \"sources\".");
    }
    Login first = logins.values().iterator().next();
    String user = Objects.toString(first.connection.getMetaData().getUserName(), "");
    rules = file.resolve(vars, first.mysql ? StringUtils.substringBeforeLast(user, "@") : user);
    Map<Login, ScanConnectionPool> sites = new HashMap<>();
    for (Login login : byIdentity.values()) {
      Map<String, String> names = Objects.requireNonNull(aliases.get(login.database));
      Source source = new Source(login.driver, login.connection, rules, names);
      opened.add(source);
      ScanConnectionPool site = new ScanConnectionPool(source);
      opened.add(site);
      sites.put(login, site);
    }
    logins.forEach(
        (name, login) -> sitesByName.put(name, Objects.requireNonNull(sites.get(login))));
    ProtectedCatalog.checkRules(
        rules,
        byName().values().stream().distinct().map(Source::catalog).collect(Collectors.toList()));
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

  private static Connection connect(RealDriver driver, String name) throws SQLException {
    try {
      return driver.connect();
    } catch (SQLException e) {
      throw new SQLException(
          "Cannot connect to the source \"" + name + "\": " + e.getMessage(),
          e.getSQLState(),
          e.getErrorCode(),
          e);
    }
  }

  Rules rules() {
    return rules;
  }

  /** Names with the same URL and user share one source. */
  Map<String, Source> byName() {
    Map<String, Source> sources = new LinkedHashMap<>();
    sitesByName.forEach((name, site) -> sources.put(name, site.source()));
    return sources;
  }

  void addTo(Namespace namespace) {
    sitesByName.forEach(
        (name, site) -> namespace.add(name, site, Objects.requireNonNull(schemas.get(name))));
  }

  /** One user's connection to one URL. */
  private static final class Login {
    final RealDriver driver;
    final Connection connection;
    final boolean mysql;

    /** Equal for URLs that differ only in their options, or on MySQL in their database. */
    final String database;

    Login(RealDriver driver, Connection connection, String url) throws SQLException {
      this.driver = driver;
      this.connection = connection;
      String product = connection.getMetaData().getDatabaseProductName();
      this.mysql = product.matches("MySQL|MariaDB");
      String bare = url.replaceFirst("^jdbc:", "").replaceFirst("\\?.*", "");
      if (mysql) {
        database = bare.replaceFirst("^.*?//([^/]*).*", "mysql://$1");
      } else if (product.equals("H2")) {
        database = StringUtils.substringBefore(bare, ";");
        // Otherwise H2 computes a whole result before it returns the first row.
        new Queries(connection).run("SET LAZY_QUERY_EXECUTION TRUE");
      } else {
        database = bare + "\n" + connection.getCatalog();
      }
    }

    String schema(SourceRule rule) throws SQLException {
      DatabaseMetaData meta = connection.getMetaData();
      List<String> all =
          Queries.readAll(mysql ? meta.getCatalogs() : meta.getSchemas(), row -> row.getString(1));
      String wanted = rule.schema();
      if (all.isEmpty() && (wanted == null || wanted.equalsIgnoreCase("main"))) {
        return "";
      } else if (wanted == null) {
        wanted = mysql ? connection.getCatalog() : connection.getSchema();
      }
      String named = StringUtils.defaultString(wanted);
      Optional<String> found = all.stream().filter(named::equalsIgnoreCase).findFirst();
      if (!found.isPresent()) {
        throw SqlState.CANNOT_CONNECT.error(
            "The source \""
                + rule.name()
                + (named.isEmpty()
                    ? "\" has no current schema"
                    : "\" has no schema \"" + named + '"')
                + ". Set its \"schema\" to one of "
                + StringUtils.abbreviate(String.join(", ", all), 300)
                + ".");
      }
      return all.contains(named) ? named : found.get();
    }
  }
}

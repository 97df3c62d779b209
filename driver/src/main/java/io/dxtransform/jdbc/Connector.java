package io.dxtransform.jdbc;

import io.dxtransform.calcite.Federation;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.error.SqlState;
import io.dxtransform.rules.Rules;
import io.dxtransform.rules.RulesFile;
import io.dxtransform.rules.SourceRule;
import io.dxtransform.session.SourceSession;
import io.dxtransform.source.RealDriver;
import io.dxtransform.source.Source;
import io.dxtransform.source.SourceLogin;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Makes connections. The registered driver hands its calls on to this one. */
public final class Connector implements Driver {
  private final ClassLoader host;

  /** The host's loader is where real drivers and {@code classpath:} rules are looked for. */
  public Connector(ClassLoader host) {
    this.host = host;
  }

  @Override
  public Connection connect(String url, Properties info) throws SQLException {
    return connectAs(url, info, null);
  }

  /**
   * Connects with exactly these roles, or with the login's own if they are null. It is for the
   * command line alone: the registered driver, URLs and properties must never lead here.
   */
  public Connection connectAs(String url, Properties info, @Nullable List<String> roles)
      throws SQLException {
    try {
      return connect(new ConnectionUrl(url, info), roles);
    } catch (SQLException e) {
      throw Passwords.hiddenIn(e);
    }
  }

  private Connection connect(ConnectionUrl address, @Nullable List<String> roles)
      throws SQLException {
    RulesFile file = RulesFile.open(address.config(), host);
    String log = address.config() + "\n" + address.dirtyLog() + "\n" + address.variables();
    String user = address.properties().getProperty("user");
    List<SourceRule> sources =
        address.realUrl() == null
            ? file.sources(address.variables(), user)
            : Collections.emptyList();
    if (!sources.isEmpty() && sources.get(0).name() != null) {
      return new FederatedConnection(
          new FederatedSession(
              Federation.connect(
                  file,
                  address.variables(),
                  address.properties(),
                  roles,
                  address.dirtyLog(),
                  host,
                  address.pushdown(),
                  log)),
          address.shown());
    }
    Source source = new Source(realDriver(address, sources));
    try {
      SourceLogin login = new SourceLogin(source.database(), user);
      Rules rules = login.rules(file, address.variables(), roles);
      source.apply(rules, file.sources(address.variables(), login.name()));
      Source.checkRules(rules, Collections.singleton(source));
      RowAccounting accounting = rules.openAccounting(address.dirtyLog());
      return new SourceConnection(
          new SourceSession(
              source,
              accounting,
              address.pushdown(),
              log,
              () -> new FederatedSession(Federation.over(source))),
          address.shown(),
          login.openAuditLog(rules));
    } catch (SQLException | RuntimeException | Error e) {
      source.close();
      throw e;
    }
  }

  private RealDriver realDriver(ConnectionUrl address, List<SourceRule> sources)
      throws SQLException {
    String url = address.realUrl();
    Properties properties = address.properties();
    if (url == null && sources.isEmpty()) {
      throw SqlState.CANNOT_CONNECT.error(
          "The URL names no database, and the rules have no \"sources\". Add the real URL, as in jdbc:dxtransform:config=rules.json;jdbc:postgresql://host/db.");
    } else if (url == null) {
      SourceRule reader = sources.get(0);
      url = reader.url();
      if (reader.user() != null && properties.getProperty("user", "").isEmpty()) {
        properties.setProperty("user", reader.user());
        properties.setProperty("password", Objects.toString(reader.password(), ""));
      }
    }
    return RealDriver.find(url, properties, host);
  }

  /** Connects to the database itself, given its own URL or one of ours. Nothing is masked. */
  public Source connectReal(String url, Properties info) throws SQLException {
    ConnectionUrl address = new ConnectionUrl(url, info);
    List<SourceRule> sources =
        address.realUrl() == null
            ? RulesFile.open(address.config(), host)
                .sources(address.variables(), info.getProperty("user"))
            : Collections.emptyList();
    if (sources.size() > 1) {
      throw SqlState.CANNOT_CONNECT.error("The rules name several sources. Give the URL of one.");
    }
    try {
      return new Source(realDriver(address, sources));
    } catch (SQLException e) {
      throw Passwords.hiddenIn(e);
    }
  }

  @Override
  public DriverPropertyInfo[] getPropertyInfo(String url, Properties info) throws SQLException {
    ConnectionUrl address = new ConnectionUrl(url, info);
    List<DriverPropertyInfo> all = new ArrayList<>();
    for (Option option : Option.values()) {
      all.add(option.describe(address.option(option)));
    }
    String real = address.realUrl();
    try {
      if (real != null) {
        all.addAll(
            Arrays.asList(
                RealDriver.find(real, info, host)
                    .driver()
                    .getPropertyInfo(real, address.properties())));
      }
    } catch (SQLException e) {
      // A tool asks while its user is still typing the URL.
      getParentLogger().log(Level.FINE, "The real driver's properties are not listed", e);
    }
    return all.toArray(new DriverPropertyInfo[0]);
  }

  @Override
  public boolean acceptsURL(String url) {
    return ConnectionUrl.PREFIX.matcher(url).lookingAt();
  }

  @Override
  public int getMajorVersion() {
    return 0;
  }

  @Override
  public int getMinorVersion() {
    return 1;
  }

  @Override
  public boolean jdbcCompliant() {
    return false;
  }

  @Override
  public Logger getParentLogger() {
    return Logger.getLogger("io.dxtransform");
  }
}

package io.dxtransform.jdbc;

import io.dxtransform.rules.RulesFile;
import io.dxtransform.session.SourceSession;
import io.dxtransform.source.Source;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * A connection of the rules' author, who may look behind the rules. Unlike {@link Inspection} it
 * leads to raw values, so it takes the login to get one, and no connection unwraps to it.
 */
public final class RulesInspector implements AutoCloseable {
  private final DxConnection connection;
  private final SessionInspection inspection;

  /** Connects with exactly these roles. */
  public RulesInspector(Connector connector, String url, Properties info, List<String> roles)
      throws SQLException {
    connection = (DxConnection) connector.connectAs(url, info, roles);
    inspection = new SessionInspection(connection.session());
  }

  /** The names of all the roles in the rules that a URL of ours leads to. */
  public static List<String> roleNames(String url, Properties info, ClassLoader host)
      throws SQLException {
    return RulesFile.open(new ConnectionUrl(url, info).config(), host).roleNames();
  }

  public Inspection inspection() {
    return inspection;
  }

  /** A session on each source, under the names that the rules give it. These may be empty. */
  public Map<String, SourceSession> sessions() throws SQLException {
    Map<String, SourceSession> sessions = new LinkedHashMap<>();
    for (Source source : connection.session().sources().values()) {
      sessions.put(inspection.namesOf(source), connection.session().on(source));
    }
    return sessions;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}

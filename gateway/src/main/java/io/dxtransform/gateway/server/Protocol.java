package io.dxtransform.gateway.server;

import io.dxtransform.gateway.login.Logins;
import io.dxtransform.gateway.net.ClientConnection;
import io.dxtransform.gateway.session.Sessions;
import io.dxtransform.source.RealDriver;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;

/** A database's wire protocol. One instance serves all of a gateway's clients. */
public interface Protocol {
  /** What opens the connections that no client talks on, such as those that read the catalog. */
  RealDriver sourceDriver() throws SQLException;

  /**
   * Runs once, before any client is served, and may note the source's version and database. It
   * fails if the login is a superuser's, with a message that holds the grants for a reader.
   */
  void checkSource(Connection source) throws SQLException;

  /** The command line with which the database's own shell connects to the gateway. */
  String connectCommand(String host, int port, String user, boolean tls);

  /**
   * Serves one client to the end, on a thread of its own. The caller closes the client, and its
   * session if that is still open.
   */
  void serve(ClientConnection client, Logins logins, Sessions sessions) throws IOException;
}

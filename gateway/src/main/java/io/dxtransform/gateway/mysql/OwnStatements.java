package io.dxtransform.gateway.mysql;

import io.dxtransform.gateway.mysql.packet.EndPacket;
import io.dxtransform.gateway.mysql.packet.StatusFlags;
import io.dxtransform.gateway.mysql.result.RelayedSession;
import io.dxtransform.gateway.mysql.sql.ClientSql;
import io.dxtransform.gateway.session.GatewaySession;
import io.dxtransform.gateway.session.Sessions;
import io.dxtransform.guard.Command;
import java.sql.SQLException;
import java.util.List;

/** The statements that the gateway answers in its own way, since its users share one login. */
final class OwnStatements {
  private final GatewaySession session;
  private final Sessions sessions;
  private final RelayedSession relay;
  private boolean locked;

  OwnStatements(GatewaySession session, Sessions sessions, RelayedSession relay) {
    this.session = session;
    this.sessions = sessions;
    this.relay = relay;
  }

  boolean answers(ClientSql sql) {
    return sql.action() != ClientSql.Action.PLAN
        && !(sql.action() == ClientSql.Action.READ_WRITE && session.source().rules().allowWrites());
  }

  EndPacket run(ClientSql sql) throws SQLException {
    switch (sql.action()) {
      case KILL_QUERY, KILL_CONNECTION -> kill(sql);
      case LOCK -> lock();
      case UNLOCK -> unlock();
      default -> {
        // The session stays read-only. A refusal would keep pools from connecting.
      }
    }
    return relay.done();
  }

  /** Another user's session and one that does not exist give the same error. */
  private void kill(ClientSql sql) throws SQLException {
    int id = sql.target() <= Integer.MAX_VALUE ? (int) sql.target() : 0;
    boolean found =
        sql.action() == ClientSql.Action.KILL_QUERY
            ? sessions.cancelOwn(session.user(), id)
            : sessions.endOwn(session.user(), id);
    if (!found) {
      throw new SQLException("Unknown thread id: " + sql.target(), "HY000", 1094);
    }
  }

  /**
   * mysqldump locks tables so that they agree with each other. A snapshot does that too, and blocks
   * nobody. Like the lock, it ends the transaction before it.
   */
  private void lock() throws SQLException {
    commit();
    relay.upstream().run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    relay.upstream().run("START TRANSACTION READ ONLY, WITH CONSISTENT SNAPSHOT");
    locked = true;
  }

  private void unlock() throws SQLException {
    if (locked && (relay.upstream().status() & StatusFlags.IN_READ_ONLY_TRANSACTION) != 0) {
      commit();
    }
    locked = false;
  }

  private void commit() throws SQLException {
    session.sourceSession().run(List.of(Command.END), () -> relay.upstream().run("COMMIT"));
  }
}

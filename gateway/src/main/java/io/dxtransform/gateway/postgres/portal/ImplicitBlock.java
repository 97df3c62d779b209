package io.dxtransform.gateway.postgres.portal;

import io.dxtransform.gateway.postgres.query.Relay;
import io.dxtransform.gateway.postgres.sql.StatementText;
import io.dxtransform.guard.Command;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/**
 * PostgreSQL runs the statements of one text in a transaction block of their own. We send them one
 * by one, and they share a transaction, but it is no block. So the statements that need one get it:
 *
 * <pre>
 * SELECT 1; DECLARE c CURSOR FOR ...; FETCH c
 * SELECT 1; BEGIN; DECLARE c CURSOR FOR ...; FETCH c; COMMIT
 * </pre>
 */
public final class ImplicitBlock {
  private static final Words NEED_A_BLOCK = new Words("DECLARE LOCK");
  private static final Words SET_FOR_A_BLOCK = new Words("LOCAL TRANSACTION");
  private static final Words BEGIN = new Words("BEGIN START");

  private final Relay relay;
  private final Portals portals;
  private boolean open;

  public ImplicitBlock(Relay relay, Portals portals) {
    this.relay = relay;
    this.portals = portals;
  }

  /** Comes before each statement of a text that has several. */
  public void before(StatementText statement) throws SQLException, IOException {
    Tokens tokens = statement.tokens();
    boolean needed =
        NEED_A_BLOCK.has(tokens.get(0))
            || (tokens.get(0).is("SET") && SET_FOR_A_BLOCK.has(tokens.get(1)));
    if (needed && relay.link().status() == 'I') {
      run("BEGIN", Command.BEGIN);
      open = true;
    }
  }

  /** Comes after each that succeeded. The client may have ended the block, or made it its own. */
  public void after(StatementText statement) {
    open &= relay.link().status() != 'I' && !BEGIN.has(statement.tokens().get(0));
  }

  public boolean isOpen() {
    return open;
  }

  /** Commits, or rolls back if a statement has failed. */
  public void end() throws SQLException, IOException {
    open = false;
    run(relay.link().status() == 'E' ? "ROLLBACK" : "COMMIT", Command.END);
  }

  private void run(String sql, Command command) throws SQLException, IOException {
    relay.runUnplanned(sql);
    portals.follow(List.of(command), sql);
  }
}

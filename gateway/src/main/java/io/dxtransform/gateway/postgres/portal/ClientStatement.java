package io.dxtransform.gateway.postgres.portal;

import io.dxtransform.gateway.postgres.query.Query;
import io.dxtransform.gateway.postgres.query.Relay;
import io.dxtransform.gateway.postgres.sql.StatementText;
import io.dxtransform.gateway.postgres.sql.Utility;
import io.dxtransform.gateway.postgres.sql.UtilityReader;
import io.dxtransform.gateway.postgres.wire.ServerError;
import io.dxtransform.lexer.Words;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A statement as the client prepared it.
 *
 * @param text null if the text was empty
 * @param utility set if the gateway carries it out
 * @param query what goes to the planner: the statement itself, or the query of a DECLARE
 */
public record ClientStatement(
    @Nullable StatementText text,
    List<Integer> declaredTypes,
    @Nullable Utility utility,
    @Nullable Query query) {
  private static final Words END_A_TRANSACTION = new Words("COMMIT END ROLLBACK ABORT");

  /** Reads a statement. With {@code named}, the client will run it again. */
  public static ClientStatement of(
      Relay relay, @Nullable StatementText text, List<Integer> types, boolean named)
      throws SQLException {
    if (text == null) {
      return new ClientStatement(null, types, null, null);
    }
    requireRunnable(relay, endsTransaction(text));
    Utility utility = UtilityReader.read(text);
    StatementText planned =
        utility == null
            ? text
            : utility instanceof Utility.Declare declare ? declare.query() : null;
    return new ClientStatement(
        text, types, utility, planned == null ? null : new Query(relay, planned, types, named));
  }

  /** A transaction that has failed takes nothing but its end. */
  static void requireRunnable(Relay relay, boolean endsTransaction) throws ServerError {
    if (relay.link().status() == 'E' && !endsTransaction) {
      throw new ServerError(
          "25P02",
          "current transaction is aborted, commands ignored until end of transaction block");
    }
  }

  /** The empty text counts too, since it also runs in a failed transaction. */
  static boolean endsTransaction(@Nullable StatementText text) {
    return text == null || END_A_TRANSACTION.has(text.tokens().get(0));
  }

  public String sql() {
    return text == null ? "" : text.sql();
  }

  int parameterCount() {
    return query == null ? declaredTypes.size() : query.parameterCount();
  }
}

package io.dxtransform.gateway.postgres.portal;

import io.dxtransform.error.SqlState;
import io.dxtransform.gateway.postgres.query.Query;
import io.dxtransform.gateway.postgres.query.Relay;
import io.dxtransform.gateway.postgres.sql.StatementText;
import io.dxtransform.gateway.postgres.sql.Utility;
import io.dxtransform.gateway.postgres.wire.FormatCodes;
import io.dxtransform.gateway.postgres.wire.ServerError;
import io.dxtransform.gateway.postgres.wire.Values;
import io.dxtransform.lexer.Words;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A client's statements by name. The protocol and SQL's PREPARE share the names, as in PostgreSQL.
 */
public final class PreparedStatements {
  /** A client that never closes its statements must not fill the heap that all sessions share. */
  static final long MOST_TOKENS = Runtime.getRuntime().maxMemory() / 4000;

  private static final Words QUERIES = new Words("SELECT VALUES TABLE");

  private final Relay relay;
  private final Map<String, ClientStatement> byName = new HashMap<>();
  private long tokens;

  public PreparedStatements(Relay relay) {
    this.relay = relay;
  }

  /** Adds a statement. The unnamed one takes the place of the last. */
  public void put(String name, ClientStatement statement) throws SQLException {
    if (name.isEmpty()) {
      remove(name);
    } else if (byName.containsKey(name)) {
      throw new ServerError("42P05", "prepared statement \"" + name + "\" already exists");
    } else if (tokens + size(name, statement) > MOST_TOKENS) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "The session's prepared statements take too much of the gateway's memory. Close some.");
    }
    byName.put(name, statement);
    tokens += size(name, statement);
  }

  static long size(String name, ClientStatement statement) {
    StatementText text = statement.text();
    return 1
        + (text == null ? 0 : text.tokens().size())
        + (name.length() + statement.sql().length() + 8L * statement.parameterCount()) / 50;
  }

  public ClientStatement get(String name) throws ServerError {
    ClientStatement statement = byName.get(name);
    if (statement == null) {
      throw new ServerError(
          "26000",
          name.isEmpty()
              ? "unnamed prepared statement does not exist"
              : "prepared statement \"" + name + "\" does not exist");
    }
    return statement;
  }

  public void remove(String name) {
    ClientStatement statement = byName.remove(name);
    tokens -= statement == null ? 0 : size(name, statement);
  }

  /** DEALLOCATE. A null name is ALL. */
  void deallocate(@Nullable String name) throws ServerError {
    if (name == null) {
      List.copyOf(byName.keySet()).stream().filter(each -> !each.isEmpty()).forEach(this::remove);
    } else {
      get(name);
      remove(name);
    }
  }

  /** PREPARE. The source tells us the OIDs of the types that it names. */
  void prepare(Utility.Prepare prepare) throws SQLException, IOException {
    List<Integer> types = List.of();
    if (!prepare.types().isEmpty()) {
      StringJoiner casts = new StringJoiner(", ", "SELECT ", "");
      for (int i = 0; i < prepare.types().size(); i++) {
        casts.add("CAST($" + (i + 1) + " AS " + prepare.types().get(i) + ")");
      }
      types =
          new Query(
                  relay,
                  StatementText.own(casts.toString(), relay.source().dialect()),
                  types,
                  false)
              .describe()
              .parameterTypes;
    }
    Query query = new Query(relay, prepare.query(), types, true);
    query.describe();
    put(prepare.name(), new ClientStatement(prepare.query(), types, null, query));
  }

  /** The query that an EXECUTE names. */
  Query queryOf(Utility.Execute execute) throws SQLException {
    ClientStatement statement = get(execute.name());
    Query query = statement.query();
    if (query == null || statement.utility() != null) {
      throw SqlState.refusal(
          "this EXECUTE", "the statement is not a query", "Run it with Bind and Execute");
    }
    return query;
  }

  /**
   * Has the source compute an EXECUTE's arguments, under the guard, as values of the parameters'
   * types.
   */
  Values argumentsOf(Utility.Execute execute, StatementText text) throws SQLException, IOException {
    Query query = queryOf(execute);
    if (query.parameterCount() == 0) {
      return Values.NONE;
    } else if (execute.arguments().size() != query.parameterCount()) {
      throw new ServerError(
          "42601", "wrong number of parameters for prepared statement \"" + execute.name() + "\"");
    } else if (text.tokens().slice(text.tokens().all()).stream().anyMatch(QUERIES::has)) {
      throw new ServerError("0A000", "cannot use subquery in EXECUTE parameter");
    }
    StringJoiner casts = new StringJoiner(", ", "SELECT ", "");
    Iterator<String> types = query.parameterTypeNames().iterator();
    execute
        .arguments()
        .forEach(argument -> casts.add("CAST((" + argument + ") AS " + types.next() + ")"));
    return new Values(FormatCodes.TEXT, Query.row(relay, casts.toString()));
  }
}

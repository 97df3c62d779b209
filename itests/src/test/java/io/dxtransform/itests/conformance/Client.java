package io.dxtransform.itests.conformance;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;

/** A connection through the driver, with the statements that it keeps open to run them again. */
final class Client {
  private final String name;
  private final Connection connection;
  private final boolean refusalAborts;
  private final Map<Query, Statement> kept = new HashMap<>();

  Client(String name, Connection connection) {
    this(name, connection, false);
  }

  /** The gateway's refusal is an error like any other, and so aborts a transaction. */
  Client(String name, Connection connection, boolean refusalAborts) {
    this.refusalAborts = refusalAborts;
    this.name = name;
    this.connection = connection;
  }

  Connection connection() {
    return connection;
  }

  /** Runs a query on a statement that stays open, and that later runs of the query use. */
  Answer askAndKeep(Query query) {
    try {
      if (!kept.containsKey(query)) {
        kept.put(query, query.open(connection));
      }
    } catch (SQLException e) {
      return recovered(Answer.failure(e));
    }
    return ask(query);
  }

  Answer ask(Query query) {
    Statement statement = kept.get(query);
    return recovered(
        statement == null ? Answer.of(connection, query) : Answer.of(statement, query));
  }

  /** An error aborts a PostgreSQL transaction, which would fail the statements that follow. */
  private Answer recovered(Answer answer) {
    try {
      if (answer.error() != null
          && (refusalAborts || !answer.isRefusal())
          && !connection.getAutoCommit()) {
        connection.rollback();
      }
      return answer;
    } catch (SQLException e) {
      e.setNextException(answer.error());
      return Answer.failure(e);
    }
  }

  void begin(int isolation) throws SQLException {
    connection.setTransactionIsolation(isolation);
    connection.setAutoCommit(false);
  }

  /** Closes the kept statements, and ends the transaction if there is one. */
  void reset() throws SQLException {
    for (Statement statement : kept.values()) {
      statement.close();
    }
    kept.clear();
    connection.setAutoCommit(true);
  }

  @Override
  public String toString() {
    return name;
  }
}

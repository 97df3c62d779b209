package io.dxtransform.dialect.postgres;

import io.dxtransform.catalog.Versioned;
import io.dxtransform.database.Connections;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The catalog's answers that a gateway's sessions pass on to each other, which spares a new session
 * a dozen queries. Such an answer counts only once its version has been confirmed.
 */
final class SharedAnswers {
  private final Connections connections;
  private final PostgresSettings settings;

  SharedAnswers(Connections connections, PostgresSettings settings) {
    this.connections = connections;
    this.settings = settings;
  }

  /** What another session was told of a name or reference; null if none has asked. */
  @SuppressWarnings("unchecked") // A kind of question always has the same kind of answer.
  <T> @Nullable Versioned<T> get(Object question) throws SQLException {
    return connections.isRelayed()
        ? (Versioned<T>) connections.sharedAnswers().get(key(question))
        : null;
  }

  void put(Object question, Versioned<?> answer) throws SQLException {
    if (connections.isRelayed()) {
      connections.sharedAnswers().put(key(question), answer.unconfirmed());
    }
  }

  /** Drops all answers if one has another version now, since DDL seldom changes only one thing. */
  void compare(Map<Object, String> versions) throws SQLException {
    for (Map.Entry<Object, String> now : versions.entrySet()) {
      Versioned<?> known = get(now.getKey());
      if (known != null && !known.version().equals(now.getValue())) {
        connections.sharedAnswers().clear();
      }
    }
  }

  /** These settings decide what a name means, and how a definition is printed. */
  private Object key(Object question) throws SQLException {
    PostgresSettings.State state = settings.state();
    return Arrays.asList(question, state.searchPath, state.role, settings.backslashEscapes());
  }
}

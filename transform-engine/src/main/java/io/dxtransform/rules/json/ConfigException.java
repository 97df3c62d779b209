package io.dxtransform.rules.json;

import io.dxtransform.error.SqlState;
import java.sql.SQLException;

/** A fault in a rules file. Its message is complete, and holds no password or key. */
public final class ConfigException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final SqlState state;

  public ConfigException(SqlState state, String message) {
    super(message);
    this.state = state;
  }

  public SQLException toSqlException() {
    return state.error(String.valueOf(getMessage()));
  }
}

package io.dxtransform.dialect.postgres;

import io.dxtransform.dialect.SessionSettings;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What planning needs to know of a PostgreSQL session. */
public interface PostgresSession extends SessionSettings {
  /** The database's encoding, as {@code server_encoding} spells it. */
  String encoding();

  /** The most bytes that a character takes in that encoding. */
  int longestCharacter();

  /** The names of the settings of the server and its loaded modules. */
  List<String> settingNames() throws SQLException;

  /** Whether a collation, or the default one for null, is alphabetic as {@link TextOrder} says. */
  default boolean isAlphabetic(@Nullable String collation) throws SQLException {
    return false;
  }
}

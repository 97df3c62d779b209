package io.dxtransform.dialect.postgres;

import io.dxtransform.dialect.SessionSettings;
import java.sql.SQLException;
import java.util.List;

/** What planning needs to know of a PostgreSQL session. */
public interface PostgresSession extends SessionSettings {
  /** The database's encoding, as {@code server_encoding} spells it. */
  String encoding();

  /** The most bytes that a character takes in that encoding. */
  int longestCharacter();

  /** The names of the settings of the server and its loaded modules. */
  List<String> settingNames() throws SQLException;
}

package io.dxtransform.rules;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One entry of {@code sources}, or the connection of a DataX job's reader. */
public interface SourceRule {
  /** The schema's name in Calcite; null for a job's connection, which acts as the real URL. */
  @Nullable String name();

  String url();

  @Nullable String user();

  /** Fails if a job's login is encrypted, so ask only when the client gave none. */
  @Nullable String password() throws SQLException;

  @Nullable String schema();
}

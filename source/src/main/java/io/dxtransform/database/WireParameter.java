package io.dxtransform.database;

import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;

/** A parameter of a stage, for a caller that writes PostgreSQL's Parse and Bind itself. */
public interface WireParameter {
  /** The type for Parse; 0 leaves it to the server. */
  int typeOid();

  /** The format for Bind: 0 for text, which is in UTF-8, and 1 for binary. */
  int format();

  /** How many bytes {@link #writeTo} writes. The value is never NULL. */
  int length();

  /**
   * Writes the value, without its length. It can be called again, until the stages are closed.
   *
   * @throws SQLException if the statement was stopped or the temporary file failed; nothing has
   *     been written then
   */
  void writeTo(OutputStream out) throws IOException, SQLException;
}

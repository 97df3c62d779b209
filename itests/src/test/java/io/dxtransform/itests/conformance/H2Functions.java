package io.dxtransform.itests.conformance;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** The bodies of H2's user functions in {@code changes.txt}. */
public final class H2Functions {
  private H2Functions() {}

  /** Reads a protected table, through the connection that H2 hands to a function. */
  public static Integer pinLength(Connection connection, Integer id) throws SQLException {
    try (PreparedStatement statement =
        connection.prepareStatement("select max(char_length(pin)) from cards where id = ?")) {
      statement.setObject(1, id);
      ResultSet result = statement.executeQuery();
      result.next();
      return result.getObject(1, Integer.class);
    }
  }
}

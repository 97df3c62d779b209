package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * A statement as a client sends it.
 *
 * @param parameters null for a plain Statement
 * @param ordered whether the statement decides the order of all its rows
 */
record Query(String sql, List<Object> parameters, boolean ordered) {
  Query(String sql) {
    this(sql, null, false);
  }

  /** On MySQL the source and the copy are schemas of different names. */
  Query in(Database db) {
    return new Query(sql.replace("<schema>", db.schema()), parameters, ordered);
  }

  Statement open(Connection connection) throws SQLException {
    return parameters == null ? connection.createStatement() : connection.prepareStatement(sql);
  }

  @Override
  public String toString() {
    return parameters == null ? sql : sql + " -- prepared with " + parameters;
  }
}

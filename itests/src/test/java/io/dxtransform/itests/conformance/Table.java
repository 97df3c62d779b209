package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A test's table.
 *
 * @param key the primary key's columns, or empty
 */
record Table(String name, List<Column> columns, String key) {
  private static final int ROWS_PER_INSERT = 1000;

  String definition() {
    return columns.stream()
        .map(Column::definition)
        .collect(
            Collectors.joining(
                ", ",
                "create table " + name + " (",
                key.isEmpty() ? ")" : ", primary key (" + key + "))"));
  }

  Optional<Column> column(String name) {
    return columns.stream().filter(column -> column.name().equalsIgnoreCase(name)).findFirst();
  }

  /** Makes the table, with rows in the form of {@link Column#samples}. */
  void create(Database db, Iterator<List<String>> rows) throws SQLException {
    try (Connection connection = db.connect();
        Statement statement = connection.createStatement()) {
      if (db.engine().isMySqlFamily()) {
        // Admits zero dates, and still rejects a value that its column cannot hold.
        statement.execute("set sql_mode = 'STRICT_ALL_TABLES'");
      }
      statement.execute(definition());
      while (rows.hasNext()) {
        StringJoiner insert = new StringJoiner(", ", "insert into " + name + " values ", "");
        for (int i = 0; i < ROWS_PER_INSERT && rows.hasNext(); i++) {
          insert.add(tuple(db.engine(), rows.next()));
        }
        statement.execute(insert.toString());
      }
    }
  }

  private String tuple(Engine engine, List<String> row) {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> columns.get(i).literal(engine, row.get(i)))
        .collect(Collectors.joining(", ", "(", ")"));
  }
}

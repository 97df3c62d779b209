package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Makes the transformed copy of a table, from a plain read with every step in the JVM. */
final class Copy {
  /** MySQL has no VARCHAR without a limit. */
  static final int MYSQL_WIDTH = 500;

  private Copy() {}

  /** Returns the copy's definition, with its values among the samples. */
  static Table make(Table table, Database source, Connection inJvm, Database target)
      throws SQLException {
    String all = "select * from " + table.name();
    try (Connection real = source.connect();
        Statement realStatement = real.createStatement();
        ResultSet stored = realStatement.executeQuery(all + " where 1 = 0");
        Statement statement = inJvm.createStatement();
        ResultSet result = statement.executeQuery(all)) {
      ResultSetMetaData meta = result.getMetaData();
      List<Column> columns = new ArrayList<>();
      for (int i = 1; i <= meta.getColumnCount(); i++) {
        String name = meta.getColumnLabel(i).toLowerCase(Locale.ROOT);
        Column own = table.column(name).orElse(null);
        boolean same =
            own != null
                && typeOf(stored.getMetaData(), stored.findColumn(name)).equals(typeOf(meta, i));
        Column column = same ? own : described(source.engine(), name, meta, i);
        String collation =
            own != null && (same || column.family() == Family.TEXT) ? own.collation() : "";
        List<String> samples = new ArrayList<>(same ? own.samples() : List.of());
        columns.add(new Column(name, column.type(), column.family(), collation, samples));
      }
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(read(result, columns));
      }
      Table copy = new Table(table.name(), columns, table.key());
      copy.create(target, rows.iterator());
      return copy;
    }
  }

  private static List<String> read(ResultSet result, List<Column> columns) throws SQLException {
    List<String> row = new ArrayList<>();
    for (Column column : columns) {
      String value = column.read(result, row.size() + 1);
      row.add(value);
      // The driver refuses a statement whose text holds a NUL.
      if (value != null && !value.contains("\0")) {
        column.samples().add(value);
      }
    }
    return row;
  }

  private static List<Object> typeOf(ResultSetMetaData meta, int i) throws SQLException {
    return List.of(
        meta.getColumnType(i), meta.getColumnTypeName(i), meta.getPrecision(i), meta.getScale(i));
  }

  /** The column that the driver's metadata describes. */
  private static Column described(Engine engine, String name, ResultSetMetaData meta, int i)
      throws SQLException {
    int precision = meta.getPrecision(i);
    boolean mySql = engine.isMySqlFamily();
    boolean unlimited = precision <= 0 || precision > Short.MAX_VALUE;
    // The driver counts code points, and H2 counts UTF-16 units.
    int width = engine == Engine.H2 ? 2 * precision : precision;
    String size = unlimited ? (mySql ? "(" + MYSQL_WIDTH + ")" : "") : "(" + width + ")";
    return switch (JDBCType.valueOf(meta.getColumnType(i))) {
      case VARCHAR -> new Column(name, "varchar" + size, Family.TEXT);
      case INTEGER -> new Column(name, "integer", Family.INTEGER);
      case BIGINT -> new Column(name, "bigint", Family.INTEGER);
      case NUMERIC, DECIMAL ->
          new Column(name, "numeric(" + precision + ", " + meta.getScale(i) + ")", Family.DECIMAL);
      case DOUBLE -> new Column(name, "double precision", Family.FLOAT);
      case ARRAY -> Column.textArray(name, engine == Engine.H2);
      case DATE -> new Column(name, "date", Family.DATE);
      case TIMESTAMP ->
          new Column(
              name,
              (mySql ? "datetime(" : "timestamp(") + meta.getScale(i) + ")",
              Family.TIMESTAMP);
      default ->
          throw new AssertionError(
              name + " has the type " + typeOf(meta, i) + ", which no rule gave it");
    };
  }
}

package io.dxtransform.jdbc;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.JdbcTypes;
import io.dxtransform.dialect.Trait;
import io.dxtransform.execute.Request;
import io.dxtransform.result.Description;
import io.dxtransform.result.Header;
import io.dxtransform.result.ListRows;
import io.dxtransform.result.RealRows;
import io.dxtransform.result.Result;
import io.dxtransform.result.Value;
import io.dxtransform.session.Session;
import io.dxtransform.session.SourceSession;
import io.dxtransform.source.Source;
import io.dxtransform.table.Field;
import io.dxtransform.table.Kind;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rewrites the metadata results that list columns, so that they agree with queries. */
final class TransformedColumns {
  // Positions from 0 in getColumns. The first four are the same in the other listings.
  private static final int CATALOG = 0;
  private static final int SCHEMA = 1;
  private static final int TABLE = 2;
  private static final int NAME = 3;
  private static final int TYPE = 4;
  private static final int TYPE_NAME = 5;
  private static final int SIZE = 6;
  private static final int DIGITS = 8;
  private static final int NULLABLE = 10;
  private static final int DEFAULT = 12;
  private static final int OCTETS = 15;
  private static final int POSITION = 16;
  private static final int IS_NULLABLE = 17;

  private final SourceSession session;
  private final Source source;

  TransformedColumns(SourceSession session) {
    this.session = session;
    this.source = session.source();
  }

  /** Drops the rows about hidden columns from a listing that has a COLUMN_NAME. */
  ResultSet withoutHidden(ResultSet real) throws SQLException {
    int column = real.findColumn("COLUMN_NAME") - 1;
    ListRows listed = ListRows.read(new RealRows(real), Long.MAX_VALUE);
    List<Value[]> rows = new ArrayList<>();
    source.catalog().cache().refresh();
    for (Value[] row : listed.rows()) {
      SourceTable table = source.catalog().find(nameOf(row));
      String name = row[column].getString();
      if (table == null
          || name == null
          || table.position(name) >= 0
          || table.fields().stream().noneMatch(field -> field.name().equals(name))) {
        rows.add(row);
      }
    }
    return Result.detached(new ListRows(listed.description(), rows, listed), true);
  }

  /** Takes all columns of some tables, and returns the copy's that match a LIKE pattern. */
  ResultSet describe(ResultSet real, @Nullable String pattern) throws SQLException {
    ListRows listed = ListRows.read(new RealRows(real), Long.MAX_VALUE);
    Map<Name, List<Value[]>> tables = new LinkedHashMap<>();
    listed
        .rows()
        .forEach(row -> tables.computeIfAbsent(nameOf(row), name -> new ArrayList<>()).add(row));
    for (SourceTable table : source.catalog().describe(new ArrayList<>(tables.keySet()))) {
      List<Value[]> rows = tables.get(table.name());
      if (rows != null && table.isProtected()) {
        rows = ofTable(table, rows);
        tables.put(table.name(), rows);
      }
      if (rows != null && table.relation().nature() == Relation.Nature.VIEW) {
        retypeView(table, rows);
      }
    }
    Pattern wanted = like(pattern == null ? "%" : pattern);
    List<Value[]> all =
        tables.values().stream()
            .flatMap(List::stream)
            .filter(row -> wanted.matcher(String.valueOf(row[NAME].getString())).matches())
            .collect(Collectors.toList());
    return Result.detached(new ListRows(listed.description(), all, listed), true);
  }

  private Name nameOf(Value[] row) {
    boolean catalogIsSchema =
        source.dialect().has(Trait.CATALOG_IS_SCHEMA) && row[SCHEMA].getString() == null;
    return new Name(
        Objects.toString(row[catalogIsSchema ? CATALOG : SCHEMA].getString(), ""),
        String.valueOf(row[TABLE].getString()));
  }

  private Pattern like(String pattern) {
    StringBuilder regex = new StringBuilder();
    for (int i = 0; i < pattern.length(); i++) {
      char c = pattern.charAt(i);
      boolean escapes = c == '\\' && i + 1 < pattern.length();
      regex.append(
          c == '%'
              ? ".*"
              : c == '_' ? "." : Pattern.quote(String.valueOf(escapes ? pattern.charAt(++i) : c)));
    }
    boolean caseBlind = source.dialect().columnKey("A").equals(source.dialect().columnKey("a"));
    return Pattern.compile(
        regex.toString().replace("\\E\\Q", ""),
        Pattern.DOTALL | (caseBlind ? Pattern.CASE_INSENSITIVE : 0));
  }

  private List<Value[]> ofTable(SourceTable table, List<Value[]> stored) {
    Map<String, Value[]> byName = new HashMap<>();
    stored.forEach(row -> byName.put(String.valueOf(row[NAME].getString()), row));
    List<Value[]> rows = new ArrayList<>();
    boolean reshaped =
        table.columns().cardinality() != stored.size()
            || !table.isStored(table.fields().size() - 1);
    for (int position : table.columns().stream().toArray()) {
      Field field = table.fields().get(position);
      Value[] row =
          table.isStored(position) ? byName.get(field.name()) : added(stored.get(0), field);
      if (row == null) {
        continue;
      }
      Header header = new Header(field, source.dialect());
      if (table.retypes(position)) {
        retype(
            row,
            header.getColumnType(),
            header.getColumnTypeName(),
            header.getPrecision(),
            header.getScale());
      }
      if (table.changes(position)) {
        row[NULLABLE] = Value.of(header.isNullable());
        row[IS_NULLABLE] = Value.of(field.nullable() ? "YES" : "NO");
      }
      rows.add(row);
      row[POSITION] = reshaped ? Value.of(rows.size()) : row[POSITION];
    }
    return rows;
  }

  private static Value[] added(Value[] sibling, Field field) {
    Value[] row = new Value[sibling.length];
    Arrays.setAll(row, i -> i < NAME ? sibling[i] : Value.NULL);
    row[NAME] = Value.of(field.name());
    return row;
  }

  private static void retype(Value[] row, int type, String name, int size, int digits) {
    row[TYPE] = Value.of(type);
    row[TYPE_NAME] = Value.of(name);
    row[SIZE] = Value.of(size);
    row[DIGITS] = Value.of(digits);
    row[DEFAULT] = Value.NULL;
    row[OCTETS] =
        JdbcTypes.kindOf(type) == Kind.STRING
            ? Value.of((int) Math.min(4L * size, Integer.MAX_VALUE))
            : Value.NULL;
  }

  /**
   * A view's columns are whatever its expansion returns. One that is refused keeps the source's.
   */
  private void retypeView(SourceTable view, List<Value[]> rows) throws SQLException {
    Request request = new Request(source.connection(), true, false);
    Connection connection = source.connection();
    // On PostgreSQL, a view that cannot be expanded must not end the client's transaction.
    Savepoint before =
        source.dialect().has(Trait.ERRORS_END_TRANSACTIONS) && !connection.getAutoCommit()
            ? connection.setSavepoint()
            : null;
    try {
      Session.Text all = new Session.Text("SELECT * FROM " + source.dialect().quote(view.name()));
      Description copy =
          session.reaches(view.name())
              ? session
                  .inspect(all, request, plan -> Optional.ofNullable(plan.describe(request)))
                  .orElse(null)
              : null;
      for (int i = 1;
          copy != null && copy.getColumnCount() == rows.size() && i <= rows.size();
          i++) {
        Value[] row = rows.get(i - 1);
        boolean text = JdbcTypes.kindOf(copy.getColumnType(i)) == Kind.STRING;
        if (!String.valueOf(copy.getColumnType(i)).equals(row[TYPE].getString())
            || (text && !String.valueOf(copy.getPrecision(i)).equals(row[SIZE].getString()))) {
          retype(
              row,
              copy.getColumnType(i),
              copy.getColumnTypeName(i),
              copy.getPrecision(i),
              copy.getScale(i));
        }
      }
    } catch (SQLException e) {
      if (connection.isClosed()) {
        throw e;
      } else if (before != null) {
        connection.rollback(before);
      }
    } finally {
      request.close();
    }
    if (before != null) {
      connection.releaseSavepoint(before);
    }
  }
}

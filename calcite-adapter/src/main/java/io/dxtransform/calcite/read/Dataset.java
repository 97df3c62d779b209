package io.dxtransform.calcite.read;

import io.dxtransform.calcite.value.Domain;
import io.dxtransform.catalog.Relation;
import io.dxtransform.copy.SourceCondition;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.database.Database;
import io.dxtransform.database.JdbcCatalog;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.error.SqlState;
import io.dxtransform.execute.Request;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table or view that may be read, with its visible columns, which are numbered from 0. */
public final class Dataset {
  private final ScanConnectionPool pool;
  private final SourceTable table;
  private final @Nullable ViewReader views;
  private final @Nullable SourceCondition condition;
  private final int[] positions;
  private final List<Field> fields = new ArrayList<>();

  Dataset(ScanConnectionPool pool, SourceTable table, @Nullable ViewReader views)
      throws SQLException {
    this.pool = pool;
    this.table = table;
    this.views = views;
    this.positions = table.visible().stream().toArray();
    this.condition =
        views == null && table.hasCondition() ? pool.source().catalog().condition(table) : null;
    if (views == null) {
      Arrays.stream(positions).forEach(position -> fields.add(table.fields().get(position)));
      return;
    }
    String none = "SELECT * FROM " + dialect().quote(table.name()) + " WHERE 1 = 0";
    try (Request request = new Request(pool.source().connection(), false, false);
        ResultSet result = views.query(pool.source(), none, request, null)) {
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        fields.add(expanded(result.getMetaData(), column));
      }
    }
  }

  /** The catalog knows a view's types best, but for those that a step below it has changed. */
  private Field expanded(ResultSetMetaData meta, int column) throws SQLException {
    String name = meta.getColumnLabel(column);
    FieldType found = JdbcCatalog.typeOf(meta, column, meta.getColumnTypeName(column));
    int position = table.position(name);
    FieldType declared = position < 0 ? found : table.fields().get(position).type();
    boolean stands =
        declared.jdbcType() == found.jdbcType()
            ? declared.kind() != Kind.STRING
            : found.kind() != Kind.STRING && declared.kind() == Kind.OTHER;
    return new Field(name, stands ? declared : found, true);
  }

  public List<Field> fields() {
    return fields;
  }

  public Domain domain(int column) {
    return DomainMapping.domainOf(fields.get(column).type(), dialect());
  }

  /** Roughly how many rows it has. */
  public long size() throws SQLException {
    return table.relation().nature() == Relation.Nature.TABLE
        ? pool.size(table.name())
        : ScanConnectionPool.LARGE;
  }

  /** Whether the source holds a column's values as the query sees them, and compares them so. */
  boolean isSearchable(int column) {
    FieldType type = fields.get(column).type();
    boolean ordinary =
        (type.kind() != Kind.OTHER || domain(column) == Domain.UUID)
            && type.jdbcType() != Types.CLOB
            && type.jdbcType() != Types.NCLOB
            && !String.valueOf(type.sourceName()).startsWith("year");
    return ordinary && (views != null || !table.changes(positions[column]));
  }

  /** Whether the source sorts by this column exactly as we do. */
  public boolean isSortable(int column) {
    return isSearchable(column)
        && dialect().rewriting() != null
        && (domain(column).isExactNumber() || domain(column).isDate());
  }

  /**
   * Whether it pays to ask the source for the rows of one number at a time. A row may then be
   * fetched twice, and must not count twice against an error limit.
   */
  public boolean suitsLookups(int column) throws SQLException {
    boolean counted = table.isProtected() && pool.source().rules().hasErrorLimit();
    return isSortable(column) && views == null && !counted && size() == ScanConnectionPool.LARGE;
  }

  /** The collation of a text column, where it is not the database's usual one. */
  @Nullable String collation(int column) {
    return views != null ? "" : table.relation().collations().get(positions[column]);
  }

  String quote(int column) {
    return dialect().quote(fields.get(column).name());
  }

  int position(int column) {
    return views == null ? positions[column] : column;
  }

  ScanConnectionPool pool() {
    return pool;
  }

  Database database() {
    return pool.source().database();
  }

  Dialect dialect() {
    return pool.source().dialect();
  }

  SourceTable table() {
    return table;
  }

  /** The table whose chain a scan runs. An expanded view's rows are already transformed. */
  SourceTable scanned() {
    return views == null ? table : table.unprotected();
  }

  /** The {@code dx_where} that a scan must apply, or null. */
  @Nullable SourceCondition condition() {
    return condition;
  }

  /** A scan's error, without its message if that could quote a raw value. */
  SQLException shown(SQLException error) {
    boolean mayQuote =
        (condition != null && !condition.isSimple())
            || table.readsVirtualColumns(Collections.emptySet());
    return mayQuote ? SqlState.withheld(error) : error;
  }

  /** What reads this view through its expansion; null if the table is read directly. */
  @Nullable ViewReader views() {
    return views;
  }
}

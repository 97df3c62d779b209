package io.dxtransform.listing;

import static io.dxtransform.dialect.ColumnListing.ROW;

import io.dxtransform.catalog.Name;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.ColumnChange;
import io.dxtransform.dialect.ColumnListing;
import io.dxtransform.dialect.ColumnListing.Values;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.table.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * The query that takes the place of a system table. Columns that change alike share one branch of a
 * CASE, so that each of thousands adds no more than its key. If {@code phone} is hidden and {@code
 * pin} becomes text:
 *
 * <pre>
 * SELECT table_name, column_name,
 *   CASE WHEN dx_change = 1 THEN 'varchar' ELSE data_type END AS data_type, ...
 * FROM (SELECT *, CASE WHEN key IN ('0 . shop . customers . phone') THEN NULL
 *                      WHEN key IN ('0 . shop . customers . pin') THEN 1 ELSE 0 END AS dx_change
 *       FROM information_schema.columns) dx_row
 * WHERE dx_change IS NOT NULL
 * </pre>
 *
 * A key starts with 0 for a stored column. For added ones the rows are repeated with the numbers 1,
 * 2 and so on, and only the repeats of a table's first column are kept. There is no UNION, so the
 * source can still look a table up by its name.
 */
final class ListingSubquery {
  private static final String SEPARATOR = " . ";
  private static final String REPEAT = "dx_repeat.n";

  private final Dialect dialect;
  private final ColumnListing listing;
  private final List<String> removed = new ArrayList<>();
  private final Map<Values, List<String>> changed = new LinkedHashMap<>();
  private final Map<Integer, List<String>> moved = new TreeMap<>();
  private int repeats;

  ListingSubquery(Dialect dialect, ColumnListing listing) {
    this.dialect = dialect;
    this.listing = listing;
  }

  /** Takes all columns of a relation in which some differ. */
  void add(Name table, List<ColumnChange> columns) throws NoSqlForm {
    int position = 0;
    boolean shifted = false;
    for (ColumnChange column : columns) {
      String name = (column.isAdded() ? columns.get(0) : column).copy().name();
      String key =
          String.join(
              SEPARATOR,
              String.valueOf(column.addedNumber()),
              table.schema().replace(".", ".."),
              table.name().replace(".", ".."),
              name);
      Values row = column.differs() ? listing.row(column) : new Values();
      if (row == null) {
        shifted = true;
        if (!column.isAdded()) {
          removed.add(key);
        }
        continue;
      }
      position++;
      repeats = Math.max(repeats, column.addedNumber());
      if (!row.equals(new Values())) {
        changed.computeIfAbsent(row, values -> new ArrayList<>()).add(key);
      }
      if ((shifted || column.isAdded()) && listing.positionColumn() != null) {
        moved.computeIfAbsent(position, number -> new ArrayList<>()).add(key);
      }
    }
  }

  /** Whether the system table is right as it is. */
  boolean isEmpty() {
    return removed.isEmpty() && changed.isEmpty();
  }

  /** The system columns, such as xmin, are added to those that the table declares. */
  String sql(SourceTable system, Collection<String> systemColumns) throws NoSqlForm {
    StringJoiner outer = new StringJoiner(", ");
    for (Field field : system.fields()) {
      outer.add(value(field) + " AS " + dialect.quote(field.name()));
    }
    StringJoiner inner = new StringJoiner(", ").add(ROW + ".*");
    for (String column : systemColumns) {
      inner.add(ROW + "." + dialect.quote(column));
      outer.add(ROW + "." + dialect.quote(column));
    }
    inner.add(changeNumber() + " AS dx_change");
    if (!moved.isEmpty()) {
      inner.add(position() + " AS dx_position");
    }
    StringBuilder from = new StringBuilder(dialect.quote(system.name()));
    from.append(" " + ROW).append(listing.joins());
    for (int n = 0; repeats > 0 && n <= repeats; n++) {
      from.append(n == 0 ? " CROSS JOIN (SELECT 0 AS n" : " UNION ALL SELECT " + n)
          .append(n == repeats ? ") dx_repeat" : "");
    }
    return ("SELECT " + outer + " FROM (SELECT " + inner + " FROM " + from + ") " + ROW)
        + " WHERE dx_change IS NOT NULL";
  }

  private String value(Field field) {
    String column = field.name();
    if (!moved.isEmpty() && column.equalsIgnoreCase(listing.positionColumn())) {
      return listing.typed("dx_position", field.type());
    }
    StringBuilder branches = new StringBuilder();
    int number = 0;
    for (Values row : changed.keySet()) {
      number++;
      String value = row.get(column);
      if (value != null) {
        branches.append(when(listing.equal("dx_change", String.valueOf(number)), value));
      }
    }
    String stored = ROW + "." + dialect.quote(column);
    return branches.length() == 0
        ? stored
        : listing.typed("CASE" + branches + " ELSE " + stored + " END", field.type());
  }

  /** NULL for a row that the copy lacks, and 0 for one that stays as it is. */
  private String changeNumber() throws NoSqlForm {
    StringBuilder sql = new StringBuilder("CASE");
    if (!removed.isEmpty()) {
      sql.append(when(listing.isAmong(key(), removed), "NULL"));
    }
    int number = 0;
    for (List<String> keys : changed.values()) {
      sql.append(when(listing.isAmong(key(), keys), ++number));
    }
    return sql + (repeats == 0 ? " ELSE 0" : when(listing.equal(REPEAT, "0"), 0)) + " END";
  }

  private String position() throws NoSqlForm {
    StringBuilder sql = new StringBuilder("CASE");
    for (Map.Entry<Integer, List<String>> position : moved.entrySet()) {
      sql.append(when(listing.isAmong(key(), position.getValue()), position.getKey()));
    }
    return sql + " ELSE " + ROW + "." + listing.positionColumn() + " END";
  }

  /** Doubling the dots in a name keeps it apart from the separator. */
  private String key() {
    List<String> names = listing.names();
    return listing.call(
        "concat_ws",
        "'" + SEPARATOR + "'",
        repeats == 0 ? "0" : REPEAT,
        listing.call("replace", names.get(0), "'.'", "'..'"),
        listing.call("replace", names.get(1), "'.'", "'..'"),
        names.get(2));
  }

  private static String when(String condition, Object value) {
    return " WHEN " + condition + " THEN " + value;
  }
}

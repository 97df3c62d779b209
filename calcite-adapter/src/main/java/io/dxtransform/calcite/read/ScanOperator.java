package io.dxtransform.calcite.read;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.calcite.read.WhereBuilder.SourceFilter;
import io.dxtransform.calcite.run.Operator;
import io.dxtransform.calcite.run.QueryContext;
import io.dxtransform.calcite.run.RowStream;
import io.dxtransform.calcite.run.ScanHints;
import io.dxtransform.copy.SourceCondition;
import io.dxtransform.database.Database;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.ScanPlan;
import io.dxtransform.plan.TableScan;
import io.dxtransform.scan.KeptRows;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Fetches some columns of a table through its chain. The source gets the filters that it can apply,
 * and the keys from the other side of a join:
 *
 * <pre>
 * SELECT c.phone FROM crm.customers c JOIN sales.orders o ON o.cid = c.id WHERE c.age &gt; 30
 * SELECT id AS dx_0, phone AS dx_1, age AS dx_2 FROM customers WHERE age &gt; 30 AND id IN (4, 7)
 * </pre>
 */
public final class ScanOperator implements Operator {
  /** So few keys cost nothing to send, however small the table. */
  private static final int FEW_KEYS = 100;

  /** A client may stop after a few rows, and must not wait for a huge table to be measured. */
  private static final long MOST_MEASURED = 1_000_000;

  private final Dataset dataset;
  private final int[] columns;
  private final List<SourceFilter> conditions;
  private final boolean unfilteredByQuery;
  private final TableScan scan;
  private final String select;
  private final @Nullable String size;
  private final DomainMapping[] readers;
  private final List<String> order = new ArrayList<>();

  public ScanOperator(Dataset dataset, BitSet wanted, List<SourceFilter> filters) {
    this.dataset = dataset;
    this.columns = wanted.stream().toArray();
    this.conditions = new ArrayList<>(filters);
    this.unfilteredByQuery = filters.isEmpty();
    this.readers = new DomainMapping[columns.length];
    BitSet fields = new BitSet();
    StringJoiner names = new StringJoiner(", ").setEmptyValue("1");
    for (int i = 0; i < columns.length; i++) {
      readers[i] = new DomainMapping(dataset.fields().get(columns[i]), dataset.database());
      fields.set(dataset.position(columns[i]), dataset.views() == null);
      names.add(dataset.quote(columns[i]));
    }
    this.scan = new TableScan(dataset.dialect(), dataset.scanned(), fields);
    this.select =
        dataset.views() == null
            ? scan.select() + (dataset.condition() == null ? "" : " " + SourceCondition.ALIAS)
            : "SELECT " + names + " FROM " + dataset.dialect().quote(dataset.table().name());
    this.size = dataset.views() == null ? scan.size(fields) : null;
    SourceCondition whereStep = dataset.condition();
    if (whereStep != null) {
      conditions.add(where -> whereStep.sql());
    }
    String unfiltered = scan.unfiltered();
    if (unfiltered != null) {
      conditions.add(where -> "(" + unfiltered + ")");
    }
  }

  /** Has the source sort by one more {@link Dataset#isSortable} column. Only a planner calls it. */
  public void orderBy(int column, boolean descending, boolean nullFirst) {
    String name = dataset.quote(column);
    if (dataset.fields().get(column).nullable()) {
      order.add("CASE WHEN " + name + " IS NULL THEN 1 ELSE 0 END" + (nullFirst ? " DESC" : ""));
    }
    order.add(descending ? name + " DESC" : name);
  }

  public List<String> explain() throws SQLException {
    List<String> lines = new ArrayList<>();
    lines.add(sql(whereClause(new WhereBuilder(dataset, null), ScanHints.ALL), ScanHints.ALL));
    scan.steps().forEach(step -> lines.add("  step in the JVM: " + step));
    return lines;
  }

  private String whereClause(WhereBuilder where, ScanHints hints) throws SQLException {
    List<SourceFilter> all = new ArrayList<>(conditions);
    for (Map.Entry<Integer, Collection<Object>> key : hints.keys().entrySet()) {
      int count = key.getValue().size();
      if (count <= FEW_KEYS || count < dataset.size() / 4) {
        all.add(it -> it.in(columns[key.getKey()], unused -> key.getValue()));
      }
    }
    String condition = where.all(all);
    return condition == null ? "" : " WHERE " + condition;
  }

  private String sql(String where, ScanHints hints) {
    boolean limited =
        hints.rows() < Integer.MAX_VALUE && !scan.losesRows() && dataset.dialect().has(Trait.LIMIT);
    return select
        + where
        + orderBy()
        + (limited ? " LIMIT " + hints.rows() : Rewriting.allRows(dataset.dialect()));
  }

  private String orderBy() {
    return order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order);
  }

  /** The rows whose width is worth measuring. */
  private String firstRows(ScanHints hints) {
    long spare = scan.losesRows() ? 2L * Database.FETCH_SIZE : 0;
    return hints.rows() < MOST_MEASURED
        ? orderBy() + " LIMIT " + (hints.rows() + spare)
        : " LIMIT " + MOST_MEASURED;
  }

  private ScanPlan plan(String where, int parameters, ScanHints hints) {
    String from =
        " FROM " + dataset.dialect().quote(dataset.table().name()) + " " + SourceCondition.ALIAS;
    Sql sizes =
        size == null
            ? null
            : Sql.withParameters("SELECT " + size + " AS dx_bytes" + from + where, parameters);
    return new ScanPlan(
        scan,
        Sql.withParameters(sql(where, hints), parameters),
        sizes,
        null,
        null,
        Collections.emptyList());
  }

  @Override
  public RowStream open(QueryContext context, ScanHints hints) throws SQLException {
    WhereBuilder where = new WhereBuilder(dataset, context);
    String clause = whereClause(where, hints);
    boolean isLong =
        unfilteredByQuery && hints.keys().isEmpty() && hints.rows() >= ScanConnectionPool.LARGE;
    ScanStatement statement = new ScanStatement(dataset, context);
    KeptRows rows;
    try {
      rows =
          statement.run(
              plan(clause, where.bound().size(), hints), firstRows(hints), where.bound(), isLong);
    } catch (SQLException e) {
      throw dataset.shown(e);
    }
    boolean direct = dataset.views() == null;
    RowStream values =
        () -> {
          if (!statement.next()) {
            return null;
          }
          @Nullable Object[] row = new Object[columns.length];
          for (int i = 0; i < row.length; i++) {
            int field = dataset.position(columns[i]);
            Column written = rows.written(field);
            row[i] =
                written != null
                    ? readers[i].written(written)
                    : readers[i].read(rows.real(), direct ? scan.position(field) : i + 1);
          }
          return row;
        };
    return values.closing(statement);
  }
}

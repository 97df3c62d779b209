package io.dxtransform.plan;

import io.dxtransform.catalog.Name;
import io.dxtransform.lexer.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The SQL to send, the stages to bind into it, and what to do to each row that comes back. A route
 * is a choice of which of these are empty.
 *
 * <table>
 *   <caption>Routes</caption>
 *   <tr><th>Route<th>SQL<th>Stages<th>Each row
 *   <tr><td>pass<td>the user's<td>none<td>goes to the client
 *   <tr><td>stream<td>a scan of one table<td>none<td>goes through the chain
 *   <tr><td>rewrite<td>the user's, with subqueries<td>some or none<td>goes to the client, or first through late steps
 * </table>
 */
public final class QueryPlan {
  public final Sql sql;

  /** The same for a prepared statement. They differ only in the labels of JDBC escapes. */
  public final Sql preparedSql;

  /** In the order of the slots in the SQL. */
  public final List<StagePlan> stages;

  /** The tables that a rewrite does not stage, as EXPLAIN describes them. */
  private final List<String> inSql;

  public final List<DirtyRowScan> dirtyRowScans;

  /** For the result's first columns: what the steps decide of each, or null. */
  public final List<@Nullable ColumnMetadata> columns;

  /** Whether a step's SQL form may compute text that is too long for the source. */
  public final boolean mayOverflow;

  /** Set if the rows go through a chain. */
  public final @Nullable StreamPlan stream;

  private QueryPlan(Builder parts, Sql sql, Sql preparedSql, @Nullable StreamPlan stream) {
    this.sql = sql.frozen();
    this.preparedSql = preparedSql.frozen();
    this.stages = Collections.unmodifiableList(new ArrayList<>(parts.stages));
    this.inSql = new ArrayList<>(parts.inSql);
    this.dirtyRowScans = Collections.unmodifiableList(new ArrayList<>(parts.dirtyRowScans));
    this.columns = Collections.unmodifiableList(new ArrayList<>(parts.columns));
    this.mayOverflow = parts.mayOverflow;
    this.stream = stream;
  }

  /** Whether it reaches no protected table. */
  public boolean passes() {
    return stream == null && stages.isEmpty() && inSql.isEmpty();
  }

  /** Whether the SQL only fetches one table's rows for its chain. */
  public boolean isPlainRead() {
    return stream != null && stream.scan != null;
  }

  public String route() {
    return isPlainRead() ? "stream" : passes() ? "pass" : "rewrite";
  }

  /** Writes SQL as it would be sent. */
  public interface Printer {
    /** The stages are those that the SQL's slots stand for. */
    String print(Sql sql, List<StagePlan> stages) throws SQLException;
  }

  /** The route, where each step runs and why, and the SQL sent. */
  public List<String> explain(boolean prepared, Printer printer) throws SQLException {
    List<String> lines = new ArrayList<>();
    Sql sent = stream != null && stream.dropsRows() ? stream.ordered : prepared ? preparedSql : sql;
    if (stream != null && stream.scan != null) {
      addScan(lines, stream.scan, ", because a plain read is fastest that way");
    } else {
      lines.addAll(inSql);
      for (StagePlan stage : stages) {
        addScan(lines, stage.scan, " and their rows are staged, because " + stage.reason);
        stage.reduction.explain().forEach(line -> lines.add("  " + line));
        QueryPlan view = stage.scan.view;
        lines.add(
            "  fetch: "
                + (view == null
                    ? printer.print(stage.fetch(), Collections.emptyList())
                    : String.join("; ", view.explain(prepared, printer))));
      }
    }
    lines.add(0, "route: " + route());
    lines.add("sql: " + printer.print(sent, stages));
    return lines;
  }

  private static void addScan(List<String> lines, ScanPlan scan, String why) {
    lines.add("table " + scan.table.table().name() + ": steps run in the JVM" + why);
    scan.table.steps().forEach(step -> lines.add("  step: " + step));
  }

  /** Gathers the parts of a plan. */
  public static final class Builder {
    public final List<StagePlan> stages = new ArrayList<>();
    public final List<DirtyRowScan> dirtyRowScans = new ArrayList<>();
    public final List<@Nullable ColumnMetadata> columns = new ArrayList<>();
    public boolean mayOverflow;
    private final List<String> inSql = new ArrayList<>();

    /** Notes a table whose steps all run in the SQL. */
    public void addInSql(Name table, List<String> steps) {
      addTable(
          table,
          steps.isEmpty()
              ? "no step bears on this statement"
              : "steps run in SQL, because each has an exact form there",
          steps);
    }

    /** Notes how a table that is not staged gets some of its steps. */
    public void addTable(Name table, String how, List<String> steps) {
      inSql.add("table " + table + ": " + how);
      steps.forEach(step -> inSql.add("  step: " + step));
    }

    public QueryPlan build(Sql sql, Sql preparedSql) {
      return new QueryPlan(this, sql, preparedSql, null);
    }

    public QueryPlan build(Sql sql, Sql preparedSql, StreamPlan stream) {
      return new QueryPlan(this, sql, preparedSql, stream);
    }
  }
}

package io.dxtransform.gateway.postgres.query;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.gateway.postgres.upstream.SourceLink;
import io.dxtransform.gateway.postgres.wire.ResultColumn;
import io.dxtransform.guard.Command;
import io.dxtransform.plan.ColumnMetadata;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.plan.StreamPlan;
import io.dxtransform.session.PreparedPlan;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;

/** A plan with the types of its parameters and columns, which the source has been asked for. */
public final class DescribedPlan {
  /** A client that types its parameters by their values, as psycopg does, makes several. */
  private static final int MOST_PER_PLAN = 16;

  private static final Set<Command> WITH_ROWS =
      EnumSet.of(Command.QUERY, Command.WRITE, Command.DDL, Command.CALL, Command.SHOW);
  private static final List<ResultColumn> EXPLAIN =
      List.of(new ResultColumn("QUERY PLAN", 0, 0, Oid.TEXT, -1, -1));

  public final List<Integer> parameterTypes;

  /** What the client gets; null if the statement has no result. */
  public final @Nullable List<ResultColumn> columns;

  final PreparedPlan prepared;

  /** Stands for it in a key, which must not keep the plan in memory. */
  final Object identity = new Object();

  /** Null unless steps run on the rows that come back. */
  final @Nullable StreamedCells cells;

  private record ByTypes(Map<List<Integer>, DescribedPlan> plans) {}

  private DescribedPlan(
      PreparedPlan prepared,
      List<Integer> parameterTypes,
      @Nullable List<ResultColumn> columns,
      @Nullable StreamedCells cells) {
    this.prepared = prepared;
    this.parameterTypes = parameterTypes;
    this.columns = columns;
    this.cells = cells;
  }

  /** Null if the source has yet to be asked. */
  static @Nullable DescribedPlan find(PreparedPlan prepared, List<Integer> declaredTypes) {
    if (prepared.attachment instanceof ByTypes known) {
      return known.plans.get(declaredTypes);
    }
    return Collections.disjoint(prepared.plan.commands, WITH_ROWS)
        ? new DescribedPlan(prepared, declaredTypes, null, null)
        : null;
  }

  /** Has the source describe the plan's SQL, whose stages are empty. */
  static DescribedPlan ask(
      Relay relay, PreparedPlan prepared, List<Integer> declaredTypes, SourceSql sql)
      throws SQLException, IOException {
    QueryPlan query = prepared.plan.query;
    StreamPlan stream = prepared.plan.explains ? null : query.stream;
    SourceLink link = relay.link();
    sql.parse(null);
    link.out().begin('D').int8('S').string("").end();
    if (stream != null) {
      relay.statements().parse(null, typesOfSteps(query, relay.source().dialect()), List.of());
      link.out().begin('D').int8('S').string("").end();
    }
    link.sendOwn();
    List<Integer> types = new ArrayList<>();
    List<List<ResultColumn>> results = new ArrayList<>();
    for (int type = link.next(); type != SourceLink.END; type = link.next()) {
      if (type == 'E') {
        throw link.readError();
      } else if (type == 'T') {
        results.add(ResultColumn.readAll(link.in().load(SourceLink.LONGEST_HELD)));
      } else if (type == 't') {
        for (int left = link.in().load(SourceLink.LONGEST_HELD).int16(); left > 0; left--) {
          types.add(link.in().int32());
        }
      }
    }
    List<ResultColumn> columns =
        prepared.plan.explains ? EXPLAIN : results.isEmpty() ? null : results.get(0);
    StreamedCells cells = null;
    if (stream != null) {
      columns = retyped(results.get(0).subList(0, stream.columns.size()), results.get(1), query);
      cells = new StreamedCells(relay, stream, results.get(0), columns);
    }
    DescribedPlan described =
        new DescribedPlan(
            prepared, List.copyOf(types.subList(0, declaredTypes.size())), columns, cells);
    ByTypes known =
        prepared.attachment instanceof ByTypes some && some.plans.size() < MOST_PER_PLAN
            ? some
            : new ByTypes(new HashMap<>(2));
    // A client can declare thousands of types that its text never uses.
    if (declaredTypes.size() <= prepared.plan.query.sql.tokens().size()) {
      known.plans.put(declaredTypes, described);
    }
    prepared.attachment = known;
    return described;
  }

  /** A SELECT with a NULL of each type that the steps give a column. */
  private static String typesOfSteps(QueryPlan query, Dialect dialect) {
    StringJoiner select = new StringJoiner(", ", "SELECT ", "");
    for (ColumnMetadata column : query.columns) {
      if (column != null && column.typed) {
        select.add(
            Objects.requireNonNull(dialect.rewriting())
                .assigned("NULL", new SubqueryColumn(column.field, null)));
      }
    }
    return select.toString();
  }

  private static List<ResultColumn> retyped(
      List<ResultColumn> fetched, List<ResultColumn> typed, QueryPlan query) {
    List<ResultColumn> columns = new ArrayList<>(fetched);
    Iterator<ResultColumn> next = typed.iterator();
    for (int i = 0; i < query.columns.size(); i++) {
      ColumnMetadata column = query.columns.get(i);
      if (column != null && column.typed) {
        columns.set(i, columns.get(i).typedAs(next.next()));
      }
    }
    return columns;
  }

  /** Whether it only reads, and so leaves the session as it was. */
  public boolean reads() {
    return prepared.plan.reads;
  }

  /** Whether it makes a setting, after which names and text may mean something else. */
  boolean configures() {
    List<Command> commands = prepared.plan.commands;
    return commands.contains(Command.SETTING) || commands.contains(Command.RESET);
  }

  /** Whether a client that knows these columns can read another plan's rows. */
  boolean hasColumnsOf(DescribedPlan other) {
    List<ResultColumn> own = Objects.requireNonNullElse(columns, List.of());
    List<ResultColumn> others = Objects.requireNonNullElse(other.columns, List.of());
    return own.size() == others.size()
        && IntStream.range(0, own.size())
            .allMatch(
                i ->
                    own.get(i).type() == others.get(i).type()
                        && own.get(i).name().equals(others.get(i).name()));
  }
}

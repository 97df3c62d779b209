package io.dxtransform.rewrite;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Stage;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.memory.MemoryReservation;
import io.dxtransform.plan.Planning;
import io.dxtransform.plan.Request;
import io.dxtransform.plan.RowSource;
import io.dxtransform.plan.StagedColumns;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.source.SourceTable;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.table.Field;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** A table whose rows go through the chain in the JVM, and back to the source as parameters. */
final class StagedSubquery implements Subquery {
  private final Dialect dialect;
  private final Rewriting rewriting;
  private final SourceTable table;
  private final String why;
  private final List<Stage.Slot> slots = new ArrayList<>();
  private final int[] staged;

  /** Fields that a stage cannot carry. They come from the table again, by its key. */
  private final int[] joined;

  private final List<Integer> key;
  private final StagedColumns columns;
  private final RowSource scan;
  private final Sql sql = new Sql();

  StagedSubquery(
      Planning planning,
      FromItem item,
      BitSet needed,
      int number,
      String why,
      DirtyRowScanner sweeper)
      throws SQLException {
    this.dialect = planning.dialect();
    this.rewriting = Objects.requireNonNull(dialect.rewriting());
    this.table = Objects.requireNonNull(item.table());
    this.why = why;
    staged = needed.stream().filter(this::stages).toArray();
    joined = needed.stream().filter(field -> !stages(field)).toArray();
    key = joined.length == 0 ? Collections.emptyList() : table.relation().table().primaryKey();
    if (joined.length > 0
        && (key.isEmpty()
            || !key.stream().allMatch(field -> rewriting.stages(table.storedType(field))))) {
      throw unstageable(joined[0], "the table has no plain primary key to find it by");
    }
    BitSet copied = new BitSet();
    for (int field : staged) {
      slots.add(table.slot(field));
      copied.set(field);
    }
    for (int field : key) {
      slots.add(
          new Stage.Slot(
              new Field("dx_key_" + field, table.storedType(field), false),
              table.slot(field).collation()));
      copied.set(field);
    }
    columns = new StagedColumns(dialect, table, needed, copied);
    scan =
        item.expansion() != null
            ? new ViewScan(planning, columns.scan(), item, sweeper)
            : columns.scan(planning, item, PredicatePushdown.withJoins(planning, item));
    if (joined.length == 0) {
      sql.add(Token.stage(number));
    } else {
      joinBack(needed, number);
    }
  }

  private boolean stages(int field) {
    return rewriting.stages(table.fields().get(field).type());
  }

  private String column(int field) {
    return dialect.quote(table.fields().get(field).name());
  }

  private void joinBack(BitSet needed, int number) {
    String list =
        needed.stream()
            .mapToObj(field -> (stages(field) ? "dx_staged." : "dx_row.") + column(field))
            .collect(Collectors.joining(", "));
    String on =
        key.stream()
            .map(field -> "dx_row." + column(field) + " = " + dialect.quote("dx_key_" + field))
            .collect(Collectors.joining(" AND "));
    sql.add("SELECT " + list + " FROM (").add(Token.stage(number));
    sql.add(
        ") dx_staged JOIN " + dialect.quote(table.name()) + " dx_row ON " + on + rewriting.fence());
  }

  private SQLException unstageable(int field, String reason) {
    return SqlState.refusal(
        "this statement on " + table.name(),
        "its column "
            + table.fields().get(field).name()
            + " has a type that cannot be staged, and "
            + reason,
        "Leave the column out, read the table with a plain SELECT, or give the column the type varchar in a step");
  }

  Stage empty() {
    return rewriting.stage(slots);
  }

  /** Runs the chain. Other stages of the statement already hold the given number of bytes. */
  Stage fill(Request request, MemoryReservation memory, long held) throws SQLException {
    Stage stage = empty();
    try (KeptRows rows = scan.open(request, memory)) {
      while (rows.next()) {
        int slot = 0;
        for (int field : staged) {
          columns.put(rows, field, stage, slot++);
        }
        for (int i = 0; i < key.size(); i++) {
          columns.putRaw(rows, key.get(i), stage, slot++);
        }
        for (int field : joined) {
          if (rows.written(field) != null) {
            throw unstageable(field, "a step changed it");
          }
        }
        stage.endRow();
        memory.hold(held + stage.bytes());
      }
    }
    return stage;
  }

  @Override
  public Sql sql() {
    return sql;
  }

  @Override
  public List<String> explain(Request request) throws SQLException {
    List<String> lines = new ArrayList<>();
    lines.add(
        "table "
            + table.name()
            + ": steps run in the JVM and their rows are staged, because "
            + why);
    columns.scan().steps().forEach(step -> lines.add("  step: " + step));
    lines.add("  fetch: " + scan.show(request));
    return lines;
  }
}

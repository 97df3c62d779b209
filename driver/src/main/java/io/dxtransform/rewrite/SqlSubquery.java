package io.dxtransform.rewrite;

import io.dxtransform.chain.Program;
import io.dxtransform.chain.SqlForm;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.Planning;
import io.dxtransform.plan.Request;
import io.dxtransform.source.SourceTable;
import io.dxtransform.sql.NoSqlForm;
import io.dxtransform.syntax.FromItem;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A table whose steps all run at the source. */
final class SqlSubquery implements Subquery {
  private static final String ROW = "dx_row";

  private final Sql sql = new Sql();
  private final SourceTable table;
  private final Program program;
  private final @Nullable Sweep sweep;
  private final BitSet needed;

  SqlSubquery(Planning planning, FromItem item, BitSet needed, Risks risks) throws NoSqlForm {
    Dialect dialect = planning.dialect();
    Rewriting rewriting = Objects.requireNonNull(dialect.rewriting());
    table = Objects.requireNonNull(item.table());
    this.needed = needed;
    program = table.chain().select(needed);
    if (!planning.pushdown() && !program.steps().isEmpty()) {
      throw new NoSqlForm("pushdown is off");
    }
    SqlForm form =
        program.sql(
            rewriting.words(),
            field -> ROW + "." + dialect.quote(table.fields().get(field).name()));
    String kept = form.kept();
    // A user's routine can tell of a row whatever its arguments are, so only a fence will do.
    boolean userCode = kept != null && (planning.runsUserCode() || planning.overloadsBuiltIns());
    BitSet risky = kept == null || userCode ? new BitSet() : risks.of(item);
    risky.and(needed);
    boolean lateral = dialect.has(Trait.LATERAL_GUARD);
    boolean barrier = kept != null && !userCode && risks.needsBarrier();
    boolean nullHides =
        !risks.absorbsNull()
            && risky.stream()
                .allMatch(
                    field ->
                        table.changes(field) || rewriting.survivesCase(table.storedType(field)));
    boolean mergesBadly = MergeFaults.needFence(planning, item, needed);
    boolean fenced =
        userCode || mergesBadly || (!lateral && (barrier || (!risky.isEmpty() && !nullHides)));
    StringJoiner columns =
        new StringJoiner(", ", "SELECT ", "").setEmptyValue("SELECT 1 AS " + ROW);
    StringJoiner held =
        new StringJoiner(", ", ", LATERAL (SELECT ", rewriting.fence() + ") dx_kept")
            .setEmptyValue("");
    if (lateral && barrier) {
      // A condition without a column is then tested on a join's rows, and not on the scan's.
      held.add("1 AS dx_passed");
    }
    for (int field = needed.nextSetBit(0); field >= 0; field = needed.nextSetBit(field + 1)) {
      String name = dialect.quote(table.fields().get(field).name());
      String value = table.changes(field) ? form.value(field) : ROW + "." + name;
      if (risky.get(field) && !lateral && !fenced) {
        value = rewriting.when(Objects.requireNonNull(kept), value, table.slot(field));
      }
      value = table.changes(field) ? rewriting.typed(value, table.slot(field)) : value;
      if (risky.get(field) && lateral) {
        // The lateral subquery runs only for rows that the scan, with our condition, has passed.
        held.add(value + " AS dx_" + field);
        value = "dx_kept.dx_" + field;
      }
      columns.add(value + " AS " + name);
    }
    // The source cannot move the user's conditions on a held column to the table's indexes.
    Sql where =
        (risky.isEmpty() && !fenced ? new Sql() : Narrowing.repeated(planning, item)).and(kept);
    sql.add(columns.toString())
        .add(planning.from(item, ROW))
        .add(held.toString())
        .add(where)
        .add(fenced ? rewriting.fence() : "");
    sweep = Sweep.of(planning, item, form, Narrowing.of(planning, item), ROW);
  }

  /** Whether a step's SQL form may compute text that is too long for the source. */
  boolean mayOverflow(Rewriting rewriting) throws SQLException {
    BitSet inputs = program.inputs();
    for (int field = 0; field < table.fields().size(); field++) {
      boolean written = needed.get(field) && table.changes(field);
      if ((written && rewriting.mayOverflow(table.fields().get(field).type()))
          || (inputs.get(field) && rewriting.mayOverflow(table.storedType(field)))) {
        return true;
      }
    }
    return false;
  }

  @Nullable Sweep sweep() {
    return sweep;
  }

  @Override
  public Sql sql() {
    return sql;
  }

  @Override
  public List<String> explain(Request request) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "table "
            + table.name()
            + (program.steps().isEmpty()
                ? ": no step bears on this statement"
                : ": steps run in SQL, because each has an exact form there"));
    program.steps().forEach(step -> lines.add("  step: " + step));
    return lines;
  }
}

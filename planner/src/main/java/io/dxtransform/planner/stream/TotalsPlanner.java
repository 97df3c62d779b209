package io.dxtransform.planner.stream;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.plan.ColumnMetadata;
import io.dxtransform.plan.ScanPlan;
import io.dxtransform.plan.TotalsPlan;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.planner.context.StagedColumns;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.Origin;
import io.dxtransform.syntax.SelectItem;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Plans an ungrouped count, min or max over a chain that runs in the JVM, which needs no stage. */
public final class TotalsPlanner {
  private static final Words FUNCTIONS = new Words("COUNT MIN MAX");

  private TotalsPlanner() {}

  /** Null if the statement is of another shape. */
  public static @Nullable TotalsPlan plan(PlanningContext planning) throws SQLException {
    SingleTableQuery query = SingleTableQuery.of(planning);
    if (query == null || planning.overloadsBuiltIns()) {
      return null;
    }
    Tokens tokens = planning.tokens();
    Rewriting rewriting = Objects.requireNonNull(planning.dialect().rewriting());
    List<@Nullable Origin> arguments = new ArrayList<>();
    for (SelectItem output : query.top.outputs()) {
      int at = output.span().from();
      int close = output.expression().to() - 1;
      DottedName column = DottedName.column(tokens, at + 2);
      Origin origin =
          column == null || column.span().to() != close
              ? null
              : planning.origins().in(query.via, column);
      boolean rows =
          tokens.get(at).is("COUNT")
              && close == at + 3
              && tokens.get(at + 2).text().matches("[*1]");
      boolean staged =
          origin != null
              && !origin.isComputed()
              && rewriting.stages(query.table.fields().get(origin.field()).type());
      if (!FUNCTIONS.has(tokens.get(at))
          || tokens.partner(at + 1) != close
          || !tokens.get(close).is(")")
          || !(rows || staged)) {
        return null;
      }
      arguments.add(origin);
    }
    return plan(planning, query, arguments);
  }

  private static TotalsPlan plan(
      PlanningContext planning, SingleTableQuery query, List<@Nullable Origin> arguments)
      throws SQLException {
    Dialect dialect = planning.dialect();
    List<String> functions = new ArrayList<>();
    List<Integer> fields = new ArrayList<>();
    List<@Nullable ColumnMetadata> columns = new ArrayList<>();
    BitSet wanted = new BitSet();
    StringJoiner list = new StringJoiner(", ", "SELECT ", "");
    for (Origin origin : arguments) {
      SelectItem output = query.top.outputs().get(fields.size());
      String function = planning.tokens().get(output.span().from()).keyword();
      functions.add(function);
      fields.add(origin == null ? -1 : origin.field());
      columns.add(origin == null || function.equals("COUNT") ? null : query.column(origin.field()));
      String argument = "*";
      if (origin != null) {
        wanted.set(origin.field());
        argument = query.table.retypes(origin.field()) ? "0" : dialect.quote(origin.fieldName());
      }
      list.add(function + "(" + argument + ")" + label(output, origin, dialect, planning.tokens()));
    }
    ScanPlan scan =
        new StagedColumns(dialect, query.table, wanted, wanted)
            .scan(planning, query.base, query.where);
    Sql heading =
        new Sql().add(list + " FROM " + dialect.quote(query.table.name()) + " WHERE 1 = 0");
    return new TotalsPlan(scan, functions, fields, heading, columns);
  }

  private static String label(
      SelectItem output, @Nullable Origin origin, Dialect dialect, Tokens tokens) {
    Token alias = output.alias();
    Span span = output.span();
    if (alias != null) {
      return " AS " + alias.text();
    } else if (dialect.has(Trait.PRINTED_LABELS) && origin != null) {
      String argument = Objects.requireNonNull(DottedName.at(tokens, span.from() + 2)).toString();
      return " AS " + dialect.quote(tokens.get(span.from()).keyword() + "(" + argument + ")");
    }
    return dialect.has(Trait.TYPED_LABELS) ? " AS " + dialect.quote(tokens.text(span)) : "";
  }
}

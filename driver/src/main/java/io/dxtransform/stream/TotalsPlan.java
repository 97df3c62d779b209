package io.dxtransform.stream;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.memory.MemoryReservation;
import io.dxtransform.plan.BoundedScan;
import io.dxtransform.plan.Outcome;
import io.dxtransform.plan.Plan;
import io.dxtransform.plan.Planning;
import io.dxtransform.plan.Request;
import io.dxtransform.plan.StagedColumns;
import io.dxtransform.result.Description;
import io.dxtransform.result.Header;
import io.dxtransform.result.ListRows;
import io.dxtransform.result.ParameterTypes;
import io.dxtransform.result.RealRows;
import io.dxtransform.result.Rows;
import io.dxtransform.result.Value;
import io.dxtransform.scan.KeptRows;
import io.dxtransform.scan.RowWidth;
import io.dxtransform.source.Source;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.Origin;
import io.dxtransform.syntax.SelectItem;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** An ungrouped count, min or max over a chain that runs in the JVM, in constant memory. */
public final class TotalsPlan implements Plan {
  private static final Words FUNCTIONS = new Words("COUNT MIN MAX");

  private final Source source;
  private final List<String> functions = new ArrayList<>();
  private final List<Integer> fields = new ArrayList<>();
  private final @Nullable Header[] headers;
  private final StagedColumns columns;
  private final BoundedScan scan;
  private final Sql heading;
  private final Plan rewritten;

  private TotalsPlan(
      Planning planning, SingleTableQuery flat, List<@Nullable Origin> arguments, Plan rewritten)
      throws SQLException {
    this.source = planning.source();
    this.rewritten = rewritten;
    Dialect dialect = planning.dialect();
    Tokens tokens = planning.tokens();
    headers = new Header[arguments.size()];
    BitSet wanted = new BitSet();
    StringJoiner list = new StringJoiner(", ", "SELECT ", "");
    for (int i = 0; i < headers.length; i++) {
      SelectItem output = flat.top.outputs().get(i);
      Origin origin = arguments.get(i);
      String function = tokens.get(output.span().from()).keyword();
      functions.add(function);
      fields.add(origin == null ? -1 : origin.field());
      String argument = "*";
      if (origin != null) {
        wanted.set(origin.field());
        boolean own = flat.table.retypes(origin.field());
        headers[i] = function.equals("COUNT") ? null : flat.header(origin.field(), dialect);
        argument = own ? "0" : dialect.quote(origin.fieldName());
      }
      list.add(function + "(" + argument + ")" + label(output, origin, dialect, tokens));
    }
    columns = new StagedColumns(dialect, flat.table, wanted);
    scan = columns.scan(planning, flat.base, flat.where);
    heading = new Sql().add(list + " FROM " + dialect.quote(flat.table.name()) + " WHERE 1 = 0");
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

  /** Null if the statement is of another shape. The plan on the rewrite route describes it. */
  public static @Nullable Plan of(Planning planning, Plan rewritten) throws SQLException {
    SingleTableQuery flat = SingleTableQuery.of(planning);
    if (flat == null || planning.overloadsBuiltIns()) {
      return null;
    }
    Tokens tokens = planning.tokens();
    Rewriting rewriting = Objects.requireNonNull(planning.dialect().rewriting());
    List<@Nullable Origin> arguments = new ArrayList<>();
    for (SelectItem output : flat.top.outputs()) {
      int at = output.span().from();
      int close = output.expression().to() - 1;
      DottedName column = DottedName.column(tokens, at + 2);
      Origin origin =
          column == null || column.span().to() != close
              ? null
              : planning.origins().in(flat.via, column);
      boolean rows =
          tokens.get(at).is("COUNT")
              && close == at + 3
              && tokens.get(at + 2).text().matches("[*1]");
      boolean staged =
          origin != null
              && !origin.isComputed()
              && rewriting.stages(flat.table.fields().get(origin.field()).type());
      if (!FUNCTIONS.has(tokens.get(at))
          || tokens.partner(at + 1) != close
          || !tokens.get(close).is(")")
          || !(rows || staged)) {
        return null;
      }
      arguments.add(origin);
    }
    return new TotalsPlan(planning, flat, arguments, rewritten);
  }

  @Override
  public Outcome execute(Request request) throws SQLException {
    Value[] totals = source.streaming(() -> total(request));
    request.execution().finish();
    Rows real = new RealRows(request.wire().query(heading, request.maxRows(), 0, false));
    Description description =
        new Description(Objects.requireNonNull(real.real()).getMetaData(), headers);
    // A session's limit of no rows takes this one too.
    List<Value[]> rows = real.next() ? Collections.singletonList(totals) : Collections.emptyList();
    return Outcome.of(new ListRows(description, rows, real));
  }

  private Value[] total(Request request) throws SQLException {
    long[] counts = new long[headers.length];
    @Nullable MinMaxAccumulator[] extremes = new MinMaxAccumulator[headers.length];
    try (MinMaxAccumulator.Judge judge = new MinMaxAccumulator.Judge(source);
        MemoryReservation memory = RowWidth.reservation()) {
      for (int i = 0; i < extremes.length; i++) {
        extremes[i] =
            functions.get(i).equals("COUNT")
                ? null
                : new MinMaxAccumulator(judge, columns, fields.get(i), functions.get(i));
      }
      try (KeptRows rows = scan.open(request, memory)) {
        while (rows.next()) {
          for (int i = 0; i < extremes.length; i++) {
            MinMaxAccumulator extreme = extremes[i];
            if (extreme != null) {
              extreme.add(rows);
            } else if (fields.get(i) < 0 || !columns.isNull(rows, fields.get(i))) {
              counts[i]++;
            }
          }
        }
      }
      Value[] totals = new Value[extremes.length];
      for (int i = 0; i < totals.length; i++) {
        MinMaxAccumulator extreme = extremes[i];
        totals[i] = extreme == null ? Value.of(counts[i]) : extreme.result();
      }
      return totals;
    }
  }

  @Override
  public @Nullable Description describe(Request request) throws SQLException {
    return rewritten.describe(request);
  }

  @Override
  public ParameterTypes parameters(Request request) throws SQLException {
    return rewritten.parameters(request);
  }

  @Override
  public List<String> explain(Request request) throws SQLException {
    return StreamPlan.explain(
        columns.scan(),
        "not all of them can run in SQL; the driver keeps the totals",
        scan.show(request));
  }
}

package io.dxtransform.planner.reduction;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.plan.reduction.RowGrouping;
import io.dxtransform.plan.reduction.SortKey;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.Edits;
import io.dxtransform.syntax.Origin;
import io.dxtransform.syntax.SelectItem;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds that a query with DISTINCT, GROUP BY or aggregates needs each distinct row only once, and
 * of a column under MIN or MAX only its extremes. A count becomes the sum of the rows' weights.
 *
 * <pre>
 * SELECT upper(city), count(*),     max(phone) FROM t       GROUP BY 1
 * SELECT upper(city), sum(dx_rows), max(phone) FROM (stage) GROUP BY 1
 * </pre>
 */
final class GroupingRule {
  /** Stands for a count's argument, which no statement can hold. */
  private static final String ARGUMENT = "\0";

  private final PlanningContext planning;
  private final Tokens tokens;
  private final TableQuery query;
  private final StageColumns columns;
  private final BitSet counted = new BitSet();
  private final List<SortKey> extremes = new ArrayList<>();

  /** Where the counts start that depend on the number of equal rows. */
  private final List<Integer> counts = new ArrayList<>();

  /** Where the columns start that are all of an aggregate's argument, and need be no keys. */
  private final BitSet aggregated = new BitSet();

  GroupingRule(PlanningContext planning, TableQuery query, StageColumns columns) {
    this.planning = planning;
    this.tokens = planning.tokens();
    this.query = query;
    this.columns = columns;
  }

  /** Null if the query needs every row. Otherwise it edits the counts. */
  @Nullable RowGrouping plan(Edits edits) throws SQLException {
    if (!groups() || query.block.outputs().stream().anyMatch(SelectItem::isStar)) {
      return null;
    }
    for (int call : query.aggregates) {
      addAggregate(call);
    }
    BitSet keys = keys();
    if (keys == null || (!counts.isEmpty() && !canWeigh())) {
      return null;
    } else if (!counts.isEmpty()) {
      weigh(edits);
    }
    return new RowGrouping(keys, counted, extremes, !counts.isEmpty());
  }

  private boolean groups() {
    Block block = query.block;
    int list = block.span(Block.Clause.SELECT).from();
    if (tokens.are(list - 2, "SELECT", "DISTINCT")) {
      // DISTINCT ON and TOP may pick rows by their place.
      return !tokens.get(list).is("ON")
          && !tokens.get(list).is("TOP")
          && query.aggregates.isEmpty()
          && !block.isPositional()
          && !block.has(Block.Clause.OTHER);
    }
    return (block.has(Block.Clause.GROUP_BY) || !query.aggregates.isEmpty())
        && block.hasOnly(
            Block.Clause.GROUP_BY, Block.Clause.HAVING, Block.Clause.ORDER_BY, Block.Clause.PAGING);
  }

  private void addAggregate(int call) throws SQLException {
    DottedName name = DottedName.column(tokens, call + 2);
    int column =
        name == null || name.span().to() != tokens.partner(call + 1)
            ? -1
            : columns.index(planning.origins().in(query.via, name));
    boolean isCount = tokens.get(call).is("COUNT");
    if (isCount && !tokens.get(call + 2).is("DISTINCT")) {
      counts.add(call);
    }
    if (column >= 0 && isCount) {
      counted.set(column);
      aggregated.set(call + 2);
    } else if (column >= 0 && columns.order(column).orders()) {
      extremes.add(new SortKey(column, columns.order(column), tokens.get(call).is("MAX"), false));
      aggregated.set(call + 2);
    }
  }

  /** The columns whose values the query uses. Null if it uses whole rows, or they are unique. */
  private @Nullable BitSet keys() {
    BitSet keys = new BitSet();
    Token row = query.via.exposedName();
    for (DottedName name : query.names) {
      Origin origin = name.isStar() ? null : planning.origins().in(query.via, name);
      int column = columns.index(origin);
      boolean wholeRow = row != null && planning.origins().same(row.value(), name.last().value());
      if (origin == null ? name.isStar() || wholeRow : column < 0 && !isLabel(name)) {
        return null;
      } else if (column >= 0 && !aggregated.get(name.span().from())) {
        keys.set(column);
      }
    }
    SourceTable table = columns.table();
    List<Integer> primary = table.relation().table().primaryKey();
    boolean unique =
        keys.stream()
                .map(columns.fields()::get)
                .filter(field -> primary.contains(field) && !table.changes(field))
                .count()
            == primary.size();
    return unique && !primary.isEmpty() ? null : keys;
  }

  private boolean isLabel(DottedName name) {
    return tokens.get(name.span().from() - 1).is("AS");
  }

  /** Whether the weight can reach the block, and each edited column can keep its label. */
  private boolean canWeigh() {
    boolean labelsNeedRawStatement =
        planning.dialect().has(Trait.PRINTED_LABELS)
            && query.block.outputs().stream()
                .anyMatch(output -> output.alias() == null && !output.isColumn());
    return tokens.split(tokens.all(), ";").size() == 1
        && !(labelsNeedRawStatement
            && (!query.isWholeStatement()
                || columns.fields().stream().anyMatch(field -> !columns.table().isStored(field))))
        && counts.stream().noneMatch(call -> tokens.get(call + 2).is("ALL"))
        && columns.table().position(StageReducer.WEIGHT) < 0
        && tokens.slice(tokens.all()).stream()
            .noneMatch(token -> token.value().equalsIgnoreCase(StageReducer.WEIGHT))
        && query.between.stream().allMatch(block -> stars(block) <= 1);
  }

  private static long stars(Block block) {
    return block.outputs().stream().filter(SelectItem::isStar).count();
  }

  private void weigh(Edits edits) throws SQLException {
    String weight = planning.dialect().quote(StageReducer.WEIGHT);
    for (Block block : query.between) {
      if (stars(block) == 0) {
        edits.insert(block.span(Block.Clause.SELECT).to(), ", " + weight);
      }
    }
    for (int call : counts) {
      int close = tokens.partner(call + 1);
      if (close == call + 3 && tokens.get(call + 2).text().matches("[*1]")) {
        edits.replace(new Span(call, close + 1), columns.rewriting().totalAsCount(weight));
      } else {
        Rewriting rewriting = columns.rewriting();
        String[] around =
            rewriting
                .totalAsCount(
                    "CASE WHEN " + rewriting.isCounted(ARGUMENT) + " THEN " + weight + " END")
                .split(ARGUMENT, -1);
        edits.replace(new Span(call, call + 2), around[0]);
        edits.replace(new Span(close, close + 1), around[1]);
      }
    }
  }
}

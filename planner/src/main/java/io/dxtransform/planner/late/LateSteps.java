package io.dxtransform.planner.late;

import io.dxtransform.dialect.Rewriting;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.plan.StreamedTable;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.Edits;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Outline;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a rewrite that keeps tables from being staged. With {@code dx_hmac} on {@code email}:
 *
 * <pre>{@code
 * -- Late steps. The column only travels to the result, so it is fetched raw and transformed last.
 * SELECT c.email FROM orders o JOIN customers c ON c.id = o.customer ORDER BY o.id LIMIT 200
 *
 * -- One-to-one steps. Pseudonyms are equal where the raw values are, so the source compares those.
 * SELECT count(DISTINCT email) FROM customers
 * }</pre>
 */
public final class LateSteps {
  /** The analysis takes quadratic time, and recurses. */
  private static final int MOST_ITEMS = 100;

  private final Map<FromItem, LateTable> tables;
  private final LateEdits edits;
  private final LateResult result;

  private LateSteps(Map<FromItem, LateTable> tables, LateEdits edits, LateResult result) {
    this.tables = tables;
    this.edits = edits;
    this.result = result;
  }

  /**
   * Null if every table is better left to its SQL forms or has to be staged.
   *
   * @param needed the fields that the statement needs of each protected table
   */
  public static @Nullable LateSteps plan(
      PlanningContext planning, Map<FromItem, BitSet> needed, Edits statement) throws SQLException {
    Block top = topOfOneQuery(planning);
    Map<FromItem, String> staged = top == null ? Collections.emptyMap() : staged(planning, needed);
    if (top == null || staged.isEmpty()) {
      return null;
    }
    QueryShapes shapes = new QueryShapes(planning);
    if (shapes.lineage.outputsOf(top) == null || mayConfuseNames(planning, shapes.lineage)) {
      return null;
    }
    List<Block> blocks = planning.outline().blocks();
    boolean plain = PlainStatement.test(planning, shapes);
    LateTables chooser = new LateTables(planning, shapes, top, plain);
    RawComparisons comparisons =
        new RawComparisons(planning, shapes, plain ? blocks : Collections.emptyList());
    Map<FromItem, LateTable> tables = chooser.choose(staged, needed, comparisons);
    LateEdits edits = new LateEdits(planning.dialect(), statement, shapes);
    if (comparisons.columns.stream().anyMatch(chooser::isRaw)) {
      comparisons.edit(edits, chooser::isRaw);
      Rewriting rewriting = Objects.requireNonNull(planning.dialect().rewriting());
      if (!new FixedOrder(rewriting, shapes, edits, chooser::isRaw).impose(top, blocks)) {
        tables =
            chooser.choose(
                staged, needed, new RawComparisons(planning, shapes, Collections.emptyList()));
        edits = new LateEdits(planning.dialect(), statement, shapes);
      }
    }
    edits.expandStars(top);
    LateResult result = new LateResult(planning, shapes.lineage, edits, top);
    tables.values().stream().filter(LateTable::hasLateSteps).forEach(result::add);
    return tables.isEmpty() ? null : new LateSteps(tables, edits, result);
  }

  /**
   * A user's routine or operator could see raw values and hidden rows. A limit on the share of
   * dirty rows is about a table's rows, and not a join's.
   */
  private static @Nullable Block topOfOneQuery(PlanningContext planning) {
    Outline outline = planning.outline();
    Tokens tokens = planning.tokens();
    List<Block> tops = new ArrayList<>(outline.blocks());
    tops.removeIf(block -> block.role() != Block.Role.TOP);
    boolean fits =
        planning.pushdown()
            && planning.describer().streams()
            && !planning.runsUserCode()
            && !planning.overloadsBuiltIns()
            && !planning.catalog().rules().limitsPercentage()
            && outline.items().size() <= MOST_ITEMS
            && outline.blocks().size() <= MOST_ITEMS
            && (tokens.get(0).is("SELECT") || tokens.get(0).is("WITH"))
            && tokens.split(tokens.all(), ";").size() == 1
            && tops.size() == 1
            && tops.get(0)
                .hasOnlyOrIsDistinct(
                    Block.Clause.GROUP_BY,
                    Block.Clause.HAVING,
                    Block.Clause.ORDER_BY,
                    Block.Clause.PAGING);
    return fits ? tops.get(0) : null;
  }

  /** The plain tables that would be staged, each with the reason. */
  private static Map<FromItem, String> staged(
      PlanningContext planning, Map<FromItem, BitSet> needed) throws SQLException {
    Map<FromItem, String> staged = new LinkedHashMap<>();
    for (Map.Entry<FromItem, BitSet> entry : needed.entrySet()) {
      FromItem item = entry.getKey();
      BitSet fields = entry.getValue();
      if (item.expansion() == null
          && item.aliasColumns().isEmpty()
          && fields.stream().noneMatch(item.computed()::containsKey)) {
        String reason =
            LateTables.lackOfSqlForm(
                planning.dialect(), Objects.requireNonNull(item.table()), fields);
        if (reason != null) {
          staged.put(item, reason);
        }
      }
    }
    return staged;
  }

  /**
   * Whether a name could mean a helper column, a system column or one that is spelled otherwise, or
   * one name stands for two items of a block.
   */
  private static boolean mayConfuseNames(PlanningContext planning, Lineage lineage) {
    Tokens tokens = planning.tokens();
    Stream<String> columns =
        planning.outline().items().stream()
            .flatMap(item -> lineage.columnsOf(item).stream())
            .map(column -> column.name);
    Set<List<Object>> itemNames = new HashSet<>();
    for (FromItem item : planning.outline().items()) {
      Token name = item.exposedName();
      if (name != null
          && !itemNames.add(
              Arrays.asList(item.block(), planning.dialect().columnKey(name.value())))) {
        return true;
      }
    }
    Set<String> names =
        Stream.concat(tokens.slice(tokens.all()).stream().map(Token::value), columns)
            .map(name -> name.toLowerCase(Locale.ROOT))
            .collect(Collectors.toSet());
    Set<String> folded = names.stream().map(LateSteps::foldAnyCase).collect(Collectors.toSet());
    return folded.size() < names.size()
        || names.stream().anyMatch(planning.dialect()::isSystemColumn)
        || folded.stream().anyMatch(name -> name.contains(LateEdits.HELPER_PREFIX));
  }

  /** Sources differ on whether a dotless i, or one with a second dot, is an i. */
  private static String foldAnyCase(String name) {
    return name.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT).replace("i\u0307", "i");
  }

  /** Null for a table that is rewritten as usual. */
  public @Nullable LateTable table(FromItem item) {
    return tables.get(item);
  }

  /** The fields that our own ORDER BY needs of a table. */
  public BitSet fieldsAddedTo(FromItem item) {
    return edits.fieldsAddedTo(item);
  }

  /** Edits the statement. Other edits must come first, since ours may start a new clause. */
  public void edit() throws SQLException {
    edits.apply();
  }

  /**
   * Whether the rest of the plan allows for these steps. If they drop rows, the statement may be
   * sent again with a larger LIMIT, for which it must have no stages and no warnings that count.
   */
  public boolean fits(QueryPlan.Builder parts) {
    return tables.values().stream()
            .noneMatch(table -> table.onLoss == StreamedTable.OnLoss.DROP_ROW)
        || (parts.stages.isEmpty() && !parts.mayOverflow);
  }

  public QueryPlan plan(QueryPlan.Builder parts, Sql sql, Sql preparedSql) {
    return result.plan(parts, sql, preparedSql);
  }
}

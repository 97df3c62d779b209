package io.dxtransform.planner.late;

import io.dxtransform.catalog.Relation;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.Conditions;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Paging;
import io.dxtransform.syntax.SelectItem;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Recognizes a statement that cannot fail on a row, and computes nothing that depends on the order
 * in which rows come. Only such a statement may see rows that a step drops later, or have them in
 * the order of their raw values. Neither holds for these:
 *
 * <pre>{@code
 * SELECT 100 / o.total FROM orders o JOIN customers c ...   fails, even if c is a hidden row
 * SELECT array_agg(o.id) FROM orders o JOIN customers c ... shows the order of a merge join
 * }</pre>
 */
final class PlainStatement {
  private static final Pattern AGGREGATE_TEST =
      Pattern.compile("(COUNT|SUM|AVG) \\( [^()]* \\) (=|<>|!=|[<>]=?) n");

  private final PlanningContext planning;
  private final QueryShapes shapes;
  private final Lineage lineage;
  private final Tokens tokens;

  private PlainStatement(PlanningContext planning, QueryShapes shapes) {
    this.planning = planning;
    this.shapes = shapes;
    this.lineage = shapes.lineage;
    this.tokens = shapes.tokens;
  }

  static boolean test(PlanningContext planning, QueryShapes shapes) {
    return planning.outline().blocks().stream()
        .allMatch(new PlainStatement(planning, shapes)::isPlain);
  }

  private boolean isPlain(Block block) {
    boolean placed =
        block.role() == Block.Role.TOP
            ? Paging.of(tokens, block.span(Block.Clause.PAGING), planning.dialect()) != null
            : block.role() == Block.Role.NESTED
                ? block.hasOnly() && !shapes.groups(block)
                : lineage.holderOf(block) != null && !block.has(Block.Clause.PAGING);
    return placed
        && !block.hasNaturalJoins()
        && !block.hidesNames()
        && block.items().stream().allMatch(this::isPlain)
        && knowsEveryJoinCondition(block)
        && QueryShapes.filters(block).stream().allMatch(clause -> onlyCompares(block, clause))
        && shapes.sortKeys(block).stream().allMatch(key -> isPlainSortKey(block, key))
        && (shapes.groups(block) ? groupsPlainly(block) : selectsPlainly(block));
  }

  /** A view or a generated column may compute anything. */
  private boolean isPlain(FromItem item) {
    SourceTable table = item.table();
    boolean stored =
        table != null
            && table.relation().nature() == Relation.Nature.TABLE
            && table.relation().virtual().isEmpty()
            && item.computed().isEmpty()
            && item.aliasColumns().isEmpty()
            && item.understood();
    return (stored || Lineage.isParentheses(item) || lineage.queryOf(item) != null)
        && usesComparableColumns(item);
  }

  private boolean usesComparableColumns(FromItem item) {
    for (int at = item.using().from(); at < item.using().to(); at++) {
      DottedName name = DottedName.at(tokens, at);
      List<TracedColumn> columns = name == null ? Collections.emptyList() : lineage.meanings(name);
      for (TracedColumn column : columns) {
        if (column.item == null
            || !Conditions.comparable(
                column.inCopy().type().kind(), columns.get(0).inCopy().type().kind())) {
          return false;
        }
      }
    }
    return true;
  }

  /** In {@code a JOIN b JOIN c ON ... ON ...} the scanner keeps neither condition. */
  private boolean knowsEveryJoinCondition(Block block) {
    Span from = block.span(Block.Clause.FROM);
    long written =
        IntStream.range(from.from(), from.to())
            .filter(at -> planning.outline().owner(at) == block)
            .filter(at -> tokens.get(at).is("ON") || tokens.get(at).is("USING"))
            .count();
    return written
        == block.items().stream()
            .filter(item -> !item.on().isEmpty() || !item.using().isEmpty())
            .count();
  }

  /** The query of an EXISTS or IN is judged as a block of its own. */
  private boolean onlyCompares(Block block, Span clause) {
    for (Span part : planning.conditions().parts(clause)) {
      int at = part.from() + (tokens.get(part.from()).is("NOT") ? 1 : 0);
      boolean exists = tokens.are(at, "EXISTS", "(", "SELECT") && tokens.after(at + 1) == part.to();
      if (!exists && !planning.conditions().isHarmless(block, clause, part)) {
        return false;
      }
    }
    return true;
  }

  private boolean isPlainSortKey(Block block, Span key) {
    DottedName name = DottedName.column(tokens, key.from());
    if (name != null && name.span().to() == key.to()) {
      return isColumn(name)
          || (name.qualifier() == null && !lineage.labelled(block, name.last().value()).isEmpty());
    }
    return shapes.numbered(block, key) != null
        || shapes.shape(block, key).is(ExpressionShape.AGGREGATE);
  }

  private boolean isColumn(DottedName name) {
    return !lineage.meanings(name).isEmpty();
  }

  private boolean selectsPlainly(Block block) {
    boolean groupsAnywhere = planning.outline().blocks().stream().anyMatch(shapes::groups);
    for (SelectItem output : block.outputs()) {
      boolean plain =
          output.isPlainStar()
              || (output.isColumn() && isColumn(Objects.requireNonNull(output.name())))
              || shapes.isLiteral(output.expression())
              // The result of a call has no known type, by which to judge it as a group key.
              || (!groupsAnywhere
                  && planning.conditions().harmlessCall(block, output.expression()) != null);
      if (!plain) {
        return false;
      }
    }
    return shapes.keepsRowsApart(block);
  }

  /** MySQL would take any other column from the first row of each group. */
  private boolean groupsPlainly(Block block) {
    List<TracedColumn> keys = shapes.groupKeys(block);
    if (keys == null) {
      return false;
    }
    for (SelectItem output : block.outputs()) {
      if (!keys.contains(lineage.handedOn(block, output))
          && !shapes.isLiteral(output.expression())
          && !shapes.shape(block, output.expression()).is(ExpressionShape.AGGREGATE)) {
        return false;
      }
    }
    for (Span key : shapes.sortKeys(block)) {
      ExpressionShape shape = shapes.shape(block, key);
      DottedName name = DottedName.column(tokens, key.from());
      boolean label =
          name != null
              && key.size() == 1
              && !lineage.labelled(block, name.last().value()).isEmpty();
      if (name != null && !label && (shape.columns.isEmpty() || !keys.containsAll(shape.columns))) {
        return false;
      }
    }
    return shapes.aggregates(block).stream().allMatch(this::ignoresRowOrder)
        && shapes.parts(block, block.span(Block.Clause.HAVING)).stream()
            .allMatch(part -> isAggregateTest(block, part));
  }

  private boolean isAggregateTest(Block block, ExpressionShape part) {
    return part.is(AGGREGATE_TEST)
        && shapes
            .shape(block, new Span(part.span.from(), part.span.to() - 2))
            .is(ExpressionShape.AGGREGATE);
  }

  /** A sum of floats is rounded in another way in each order. */
  private boolean ignoresRowOrder(ExpressionShape call) {
    if (call.startsWith("COUNT")) {
      return true;
    }
    TracedColumn column = call.columns.get(0);
    if (column.item == null || column.inCopy().type().isFloating()) {
      return false;
    }
    boolean adds = call.startsWith("SUM") || call.startsWith("AVG");
    return adds
        ? column.inCopy().type().kind().isNumber()
        : !Objects.requireNonNull(planning.dialect().rewriting()).showsRowOrder(column.inCopy());
  }
}

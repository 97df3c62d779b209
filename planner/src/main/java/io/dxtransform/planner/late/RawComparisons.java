package io.dxtransform.planner.late;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.Outline;
import io.dxtransform.syntax.SelectItem;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The places where a plain statement only asks whether values are equal or NULL. A one-to-one step
 * changes no such answer, provided that raw values are compared byte for byte. With {@code
 * exact(x)} for {@link Rewriting#exactKey}, where the bare column does not compare so:
 *
 * <pre>{@code
 * a.email = b.email       a.email = b.email AND exact(a.email) = exact(b.email)
 * count(DISTINCT email)   count(DISTINCT exact(email))
 * GROUP BY email          GROUP BY email, exact(email)
 * SELECT DISTINCT email   SELECT ALL email ... GROUP BY email, exact(email)
 * }</pre>
 *
 * <p>The bare column stays, so that its index still serves.
 */
final class RawComparisons {
  /** The tokens at which the compared columns stand. */
  final BitSet places = new BitSet();

  final List<TracedColumn> columns = new ArrayList<>();

  /** Two columns that are compared with each other, and so must both be raw, or neither. */
  final List<List<TracedColumn>> pairs = new ArrayList<>();

  private final Outline outline;
  private final Rewriting rewriting;
  private final QueryShapes shapes;
  private final List<ExpressionShape> equalities = new ArrayList<>();
  private final List<ExpressionShape> distinctCounts = new ArrayList<>();
  private final List<Block> grouping = new ArrayList<>();

  /** Finds the comparisons in these blocks. */
  RawComparisons(PlanningContext planning, QueryShapes shapes, List<Block> blocks) {
    this.outline = planning.outline();
    this.rewriting = Objects.requireNonNull(planning.dialect().rewriting());
    this.shapes = shapes;
    for (Block block : blocks) {
      for (Span clause : QueryShapes.filters(block)) {
        shapes.parts(block, clause).forEach(part -> addCondition(block, part));
      }
      if (shapes.groups(block)) {
        addGrouping(block);
      }
    }
  }

  private void addCondition(Block block, ExpressionShape part) {
    if (part.is(ExpressionShape.EQUALITY)) {
      // MariaDB caches a subquery's answer for all outer values that their collation takes for
      // equal.
      boolean local = part.columns.stream().allMatch(column -> column.via.block() == block);
      // A cast to text changes nothing in a pseudonym, but would in a raw number.
      boolean converts =
          part.hasCast() && !part.columns.stream().allMatch(RawComparisons::isStoredText);
      if (!converts && (local || part.columns.stream().allMatch(this::comparesExactly))) {
        equalities.add(part);
        pairs.add(part.columns);
        add(part);
      }
    } else if (part.is(ExpressionShape.NULL_TEST)) {
      add(part);
    } else {
      addSemiJoin(block, part.span);
    }
  }

  /**
   * {@code column IN (SELECT column ...)} has no place for a second test, so both must compare
   * exactly.
   */
  private void addSemiJoin(Block block, Span part) {
    Tokens tokens = shapes.tokens;
    DottedName name = DottedName.column(tokens, part.from());
    int in = name == null ? part.from() : name.span().to();
    Block query = tokens.are(in, "IN", "(", "SELECT") ? outline.owner(in + 3) : null;
    if (name == null || query == null || query == block || query.outputs().size() != 1) {
      return;
    }
    TracedColumn outer = shapes.lineage.resolve(block, name);
    TracedColumn inner = shapes.lineage.handedOn(query, query.outputs().get(0));
    if (outer != null && inner != null && comparesExactly(outer) && comparesExactly(inner)) {
      pairs.add(Arrays.asList(outer, inner));
      add(outer, name.span());
      add(inner, query.outputs().get(0).span());
    }
  }

  private void addGrouping(Block block) {
    grouping.add(block);
    columns.addAll(keys(block));
    Span groupBy = block.span(Block.Clause.GROUP_BY);
    places.set(groupBy.from(), groupBy.to());
    block.outputs().stream()
        .filter(SelectItem::isColumn)
        .forEach(key -> places.set(key.span().from()));
    for (ExpressionShape call : shapes.aggregates(block)) {
      if (call.startsWith("COUNT")) {
        add(call);
      }
      if (call.startsWith("COUNT ( DISTINCT")) {
        distinctCounts.add(call);
      }
    }
  }

  private List<TracedColumn> keys(Block block) {
    return Objects.requireNonNull(shapes.groupKeys(block));
  }

  private void add(ExpressionShape shape) {
    for (int i = 0; i < shape.columns.size(); i++) {
      add(shape.columns.get(i), shape.places.get(i));
    }
  }

  private void add(TracedColumn column, Span place) {
    columns.add(column);
    places.set(place.from());
  }

  /** Whether a column's raw values can be compared in place of the transformed ones. */
  boolean isOneToOne(TracedColumn column) {
    SourceTable table = column.table();
    return table.isStored(column.field)
        && table.chain().treatment(column.field).isOneToOne()
        && rewriting.exactKey(column.name, column.stored()) != null;
  }

  /**
   * Whether two such columns go through the same function, and equal bytes are equal to the source.
   */
  static boolean match(TracedColumn left, TracedColumn right) {
    FieldType one = left.stored().type();
    FieldType other = right.stored().type();
    return fingerprint(left).equals(fingerprint(right))
        && one.kind() == other.kind()
        && one.isPadded() == other.isPadded()
        && (!one.isPadded() || one.precision() == other.precision())
        && Objects.equals(left.stored().collation(), right.stored().collation());
  }

  private static String fingerprint(TracedColumn column) {
    return column.table().chain().treatment(column.field).fingerprint();
  }

  private static boolean isStoredText(TracedColumn column) {
    return column.item != null
        && column.table().isStored(column.field)
        && column.stored().type().kind() == Kind.STRING;
  }

  private boolean comparesExactly(TracedColumn column) {
    return column.item != null
        && column.table().isStored(column.field)
        && column.name.equals(rewriting.exactKey(column.name, column.stored()));
  }

  /** Makes each comparison of raw columns an exact one. */
  void edit(LateEdits edits, Predicate<TracedColumn> isRaw) {
    Predicate<TracedColumn> inexact = isRaw.and(column -> !comparesExactly(column));
    for (ExpressionShape part : equalities) {
      if (part.columns.stream().anyMatch(inexact)) {
        edits.insert(
            part.span.to(),
            " AND "
                + exact(edits, part.columns.get(0))
                + " = "
                + exact(edits, part.columns.get(1)));
      }
    }
    for (ExpressionShape call : distinctCounts) {
      if (inexact.test(call.columns.get(0))) {
        edits.replace(call.places.get(0), exact(edits, call.columns.get(0)));
      }
    }
    for (Block block : grouping) {
      if (block.isDistinct() && keys(block).stream().anyMatch(isRaw)) {
        // Only GROUP BY lets the block give more than it compares.
        int distinct = block.span(Block.Clause.SELECT).from() - 1;
        edits.replace(new Span(distinct, distinct + 1), "ALL");
        edits.insert(
            Lineage.end(block, Block.Clause.GROUP_BY),
            keys(block).stream()
                .map(edits::reference)
                .collect(Collectors.joining(", ", " GROUP BY ", "")));
      }
      keys(block).stream()
          .filter(inexact)
          .forEach(
              key ->
                  edits.insert(
                      Lineage.end(block, Block.Clause.GROUP_BY), ", " + exact(edits, key)));
    }
  }

  private String exact(LateEdits edits, TracedColumn column) {
    return Objects.requireNonNull(rewriting.exactKey(edits.reference(column), column.stored()));
  }
}

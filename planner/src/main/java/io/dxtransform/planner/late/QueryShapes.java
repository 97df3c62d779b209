package io.dxtransform.planner.late;

import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.SelectItem;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes a statement's blocks apart: their conditions, group keys, aggregates and sort keys. */
final class QueryShapes {
  /** Words before a bracket that surely start no aggregate, and no function that returns a set. */
  private static final Words SCALAR =
      new Words(
          "SELECT BY AND OR NOT IN EXISTS ANY ALL BETWEEN LIKE CASE WHEN THEN ELSE AS FROM OVER CAST"
              + " COALESCE NULLIF IFNULL IF GREATEST LEAST ABS ROUND FLOOR CEIL CEILING TRUNC MOD"
              + " LOWER UPPER LENGTH CHAR_LENGTH TRIM LTRIM RTRIM LEFT RIGHT SUBSTR SUBSTRING REPLACE"
              + " CONCAT CONCAT_WS LPAD RPAD EXTRACT DATE_TRUNC DATE_PART DATE YEAR MONTH DAY NOW"
              + " DATE_FORMAT TO_CHAR NUMERIC DECIMAL VARCHAR CHAR");

  private static final Words DIRECTIONS = new Words("ASC DESC");
  private static final Words TRUTH_VALUES = new Words("TRUE FALSE");

  final Tokens tokens;
  final Lineage lineage;
  private final PlanningContext planning;

  QueryShapes(PlanningContext planning) {
    this.planning = planning;
    this.tokens = planning.tokens();
    this.lineage = new Lineage(planning);
  }

  ExpressionShape shape(Block block, Span span) {
    return new ExpressionShape(tokens, lineage, block, span);
  }

  /** The conditions that AND joins in a clause. */
  List<ExpressionShape> parts(Block block, Span clause) {
    return planning.conditions().parts(clause).stream()
        .map(part -> shape(block, part))
        .collect(Collectors.toList());
  }

  /** A block's ON clauses and its WHERE. */
  static List<Span> filters(Block block) {
    List<Span> clauses = block.items().stream().map(FromItem::on).collect(Collectors.toList());
    clauses.add(block.span(Block.Clause.WHERE));
    return clauses;
  }

  /** Whether each row that a block gives is one row of its joined items. */
  boolean keepsRowsApart(Block block) {
    // A star would pass our own columns on, and so move those that a sort key counts.
    boolean countsStar =
        block.role() != Block.Role.TOP
            && block.outputs().stream().anyMatch(SelectItem::isStar)
            && sortKeys(block).stream().anyMatch(this::mayBeOrdinal);
    return block.hasOnly(Block.Clause.ORDER_BY, Block.Clause.PAGING)
        && !countsStar
        && !mayAggregate(block, block.span(Block.Clause.SELECT))
        && !mayAggregate(block, block.span(Block.Clause.ORDER_BY));
  }

  private boolean mayAggregate(Block block, Span span) {
    for (int at = span.from(); at < span.to(); at++) {
      if (tokens.get(at).isName()
          && tokens.get(at + 1).is("(")
          && planning.outline().owner(at) == block
          && !SCALAR.has(tokens.get(at))
          && !tokens.get(tokens.after(at + 1)).is("OVER")) {
        return true;
      }
    }
    return false;
  }

  /**
   * Whether a block has DISTINCT, GROUP BY or a plain aggregate, and no clause that we do not know.
   */
  boolean groups(Block block) {
    return block.hasOnlyOrIsDistinct(
            Block.Clause.GROUP_BY, Block.Clause.HAVING, Block.Clause.ORDER_BY, Block.Clause.PAGING)
        && (block.isDistinct()
            || block.has(Block.Clause.GROUP_BY)
            || block.outputs().stream()
                .anyMatch(
                    output -> shape(block, output.expression()).is(ExpressionShape.AGGREGATE)));
  }

  /** The columns that DISTINCT or GROUP BY compares, or null if a key is anything else. */
  @Nullable List<TracedColumn> groupKeys(Block block) {
    List<TracedColumn> keys = new ArrayList<>();
    if (block.isDistinct()) {
      for (SelectItem output : block.outputs()) {
        TracedColumn key = lineage.handedOn(block, output);
        if (key != null) {
          keys.add(key);
        } else if (!isLiteral(output.expression())) {
          return null;
        }
      }
      // An aggregate in ORDER BY makes one group of all rows, before DISTINCT sees them.
      boolean groupsTwice =
          block.has(Block.Clause.GROUP_BY)
              || block.has(Block.Clause.HAVING)
              || !aggregates(block).isEmpty();
      return groupsTwice ? null : keys;
    }
    for (Span span : tokens.split(block.span(Block.Clause.GROUP_BY), ",")) {
      ExpressionShape shape = shape(block, span);
      Lineage.Selected numbered =
          planning.dialect().has(Trait.CONSTANT_GROUP_KEYS) ? null : numbered(block, span);
      TracedColumn key =
          numbered != null
              ? numbered.source
              : shape.places.size() == 1 && shape.places.get(0).size() == span.size()
                  ? shape.columns.get(0)
                  : null;
      if (key == null) {
        return null;
      }
      keys.add(key);
    }
    return keys;
  }

  boolean isLiteral(Span span) {
    return span.size() == 1
        && tokens.get(span.from()).type() != Token.Type.PARAMETER
        && planning.conditions().isConstant(span);
  }

  /** The expressions of ORDER BY, without their directions. */
  List<Span> sortKeys(Block block) {
    List<Span> keys = new ArrayList<>();
    for (Span key : tokens.split(block.span(Block.Clause.ORDER_BY), ",")) {
      int end = key.to() - (key.size() > 2 && tokens.get(key.to() - 2).is("NULLS") ? 2 : 0);
      keys.add(new Span(key.from(), DIRECTIONS.has(tokens.get(end - 1)) ? end - 1 : end));
    }
    return keys;
  }

  /**
   * The column of the select list that a key such as the 2 of {@code ORDER BY 2} means, or null.
   */
  Lineage.@Nullable Selected numbered(Block block, Span key) {
    List<Lineage.Selected> outputs = lineage.outputsOf(block);
    String text = tokens.get(key.from()).text();
    int position = key.size() == 1 && text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
    return outputs != null && position >= 1 && position <= outputs.size()
        ? outputs.get(position - 1)
        : null;
  }

  /**
   * Sources also take {@code (2)}, {@code - -2}, {@code TRUE} or a parameter for a column's number.
   */
  boolean mayBeOrdinal(Span key) {
    boolean hasValue = false;
    for (int at = key.from(); at < key.to(); at++) {
      Token token = tokens.get(at);
      DottedName name = DottedName.column(tokens, at);
      Token before = tokens.get(at - 1);
      if (hasValue && token.isName() && (before.type() != Token.Type.SYMBOL || before.is(")"))) {
        // This is a keyword, as in 2 USING <, even if a column has the same name.
        return true;
      } else if (name != null && !lineage.meanings(name).isEmpty()) {
        return false;
      }
      hasValue |= token.isName() ? TRUTH_VALUES.has(token) : token.type() != Token.Type.SYMBOL;
    }
    return hasValue;
  }

  /** The calls of COUNT, SUM, AVG, MIN and MAX in a block's select list, HAVING and ORDER BY. */
  List<ExpressionShape> aggregates(Block block) {
    List<ExpressionShape> calls = new ArrayList<>();
    for (Block.Clause clause :
        EnumSet.of(Block.Clause.SELECT, Block.Clause.HAVING, Block.Clause.ORDER_BY)) {
      Span span = block.span(clause);
      for (int at = span.from(); at < span.to(); at++) {
        if (tokens.get(at + 1).is("(") && planning.outline().owner(at) == block) {
          ExpressionShape call = shape(block, new Span(at, tokens.after(at + 1)));
          if (call.is(ExpressionShape.AGGREGATE)) {
            calls.add(call);
          }
        }
      }
    }
    return calls;
  }
}

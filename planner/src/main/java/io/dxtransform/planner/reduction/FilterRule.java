package io.dxtransform.planner.reduction;

import com.google.common.collect.ImmutableMap;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.plan.reduction.CellOrder;
import io.dxtransform.plan.reduction.ConstantToken;
import io.dxtransform.plan.reduction.StageFilter;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns a simple condition that the fetch cannot take, such as {@code email = 'x' OR id < 3}, into
 * a filter on the stage's cells. Each test of a column against constants becomes a part of it.
 */
final class FilterRule {
  private static final Map<String, Integer> OUTCOMES =
      ImmutableMap.<String, Integer>builder()
          .put("=", CellOrder.EQUAL)
          .put("<", CellOrder.LESS)
          .put(">", CellOrder.GREATER)
          .put("<=", CellOrder.LESS | CellOrder.EQUAL)
          .put(">=", CellOrder.GREATER | CellOrder.EQUAL)
          .put("<>", CellOrder.LESS | CellOrder.GREATER)
          .put("!=", CellOrder.LESS | CellOrder.GREATER)
          .build();

  private final PlanningContext planning;
  private final Tokens tokens;
  private final StageColumns columns;
  private final FromItem via;

  /** The item is the one of the condition's block through which the stage's rows come. */
  FilterRule(PlanningContext planning, StageColumns columns, FromItem via) {
    this.planning = planning;
    this.tokens = planning.tokens();
    this.columns = columns;
    this.via = via;
  }

  /**
   * The AND or the OR of some filters, which is {@link StageFilter#UNDECIDED} if all of them are.
   */
  static StageFilter combine(List<StageFilter> parts, boolean and) {
    return parts.size() == 1 || parts.stream().allMatch(part -> part == StageFilter.UNDECIDED)
        ? parts.get(0)
        : StageFilter.combine(parts, and);
  }

  StageFilter read(Span span, boolean negated) throws SQLException {
    List<Span> alternatives = tokens.split(span, "OR");
    boolean and = alternatives.size() == 1;
    List<Span> parts = and ? planning.conditions().parts(span) : alternatives;
    if (parts.size() > 1 || parts.get(0).size() < span.size()) {
      List<StageFilter> filters = new ArrayList<>();
      for (Span part : parts) {
        filters.add(read(part, negated));
      }
      return combine(filters, and != negated);
    }
    return tokens.get(span.from()).is("NOT")
        ? read(new Span(span.from() + 1, span.to()), !negated)
        : test(span, negated);
  }

  private StageFilter test(Span span, boolean negated) throws SQLException {
    DottedName first = DottedName.column(tokens, span.from());
    // A constant may come first, as in 'x' = email.
    DottedName name = first != null ? first : DottedName.column(tokens, span.from() + 2);
    int column = name == null ? -1 : columns.index(planning.origins().in(via, name));
    if (name == null || column < 0) {
      return StageFilter.UNDECIDED;
    } else if (first != null) {
      return test(column, new Span(name.span().to(), span.to()), negated);
    }
    Integer outcomes = OUTCOMES.get(tokens.get(span.from() + 1).keyword());
    return outcomes == null || name.span().to() != span.to()
        ? StageFilter.UNDECIDED
        : compare(
            column, CellOrder.reversed(outcomes), new Span(span.from(), span.from() + 1), negated);
  }

  /** The span is what follows the column. */
  private StageFilter test(int column, Span span, boolean negated) throws SQLException {
    Token operator = tokens.get(span.from());
    Span rest = new Span(span.from() + 1, span.to());
    Integer outcomes = OUTCOMES.get(operator.keyword());
    if (rest.isEmpty()) {
      return StageFilter.UNDECIDED;
    } else if (outcomes != null) {
      return compare(column, outcomes, rest, negated);
    } else if (operator.is("NOT")) {
      return test(column, rest, !negated);
    } else if (operator.is("IS") && tokens.get(span.to() - 1).is("NULL")) {
      return StageFilter.isNull(column, columns.order(column), negated != (rest.size() == 2));
    } else if (operator.is("BETWEEN") && tokens.split(rest, "AND").size() == 2) {
      List<Span> bounds = tokens.split(rest, "AND");
      return combine(
          Arrays.asList(
              compare(column, CellOrder.GREATER | CellOrder.EQUAL, bounds.get(0), negated),
              compare(column, CellOrder.LESS | CellOrder.EQUAL, bounds.get(1), negated)),
          !negated);
    } else if (operator.is("IN") && tokens.after(rest.from()) == rest.to()) {
      return in(column, new Span(rest.from() + 1, rest.to() - 1), negated);
    }
    ConstantToken pattern = operator.is("LIKE") ? constant(rest) : null;
    return pattern == null
        ? StageFilter.UNDECIDED
        : StageFilter.like(column, columns.order(column), pattern, negated);
  }

  private StageFilter in(int column, Span list, boolean negated) throws SQLException {
    List<ConstantToken> constants = new ArrayList<>();
    for (Span element : tokens.split(list, ",")) {
      ConstantToken constant = constant(element);
      if (constant == null) {
        return StageFilter.UNDECIDED;
      }
      constants.add(constant);
    }
    return StageFilter.in(column, columns.order(column), constants, negated);
  }

  private StageFilter compare(int column, int outcomes, Span operand, boolean negated)
      throws SQLException {
    ConstantToken constant = constant(operand);
    return constant == null
        ? StageFilter.UNDECIDED
        : StageFilter.compare(
            column, columns.order(column), negated ? CellOrder.ANY ^ outcomes : outcomes, constant);
  }

  private @Nullable ConstantToken constant(Span span) {
    Token last = tokens.get(span.to() - 1);
    boolean number = last.type() == Token.Type.NUMBER;
    boolean negative = number && span.size() == 2 && tokens.get(span.from()).is("-");
    boolean value =
        number || last.type() == Token.Type.STRING || last.type() == Token.Type.PARAMETER;
    return value && (span.size() == 1 || negative) ? new ConstantToken(last, negative) : null;
  }
}

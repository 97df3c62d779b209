package io.dxtransform.syntax;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Picks out the conditions that are safe to test on a row before it is known to be kept. */
public final class Conditions {
  private static final Words COMPARISONS = new Words("= < > <= >= <> !=");
  private static final Words CASTS_TO_TEXT = new Words(":: TEXT VARCHAR CHARACTER VARYING");
  private static final Words LOOSER_THAN_AND = new Words("OR XOR || :=");

  /** A decimal of up to this many digits is within the range of a float. */
  private static final int FLOAT_DIGITS = 300;

  private final Tokens tokens;
  private final Origins origins;
  private final Constants constants;
  private final IntFunction<Operand> parameters;
  private final boolean strict;
  private final boolean pipesMayBeOr;
  private final boolean runsUserCode;
  private final boolean overloaded;
  private final Map<Span, List<Condition>> known = new HashMap<>();

  /**
   * Reads the conditions of one statement.
   *
   * @param parameters tells what is bound to the parameter of each number
   * @param runsUserCode whether the statement calls a user's routine, as a cast may
   * @param overloaded whether any operator, cast or call may be a user's code, so that none is safe
   */
  public Conditions(
      Tokens tokens,
      Dialect dialect,
      Origins origins,
      IntFunction<Operand> parameters,
      boolean runsUserCode,
      boolean overloaded) {
    this.runsUserCode = runsUserCode;
    this.overloaded = overloaded;
    this.tokens = tokens;
    this.origins = origins;
    this.parameters = parameters;
    this.constants = new Constants(tokens, parameters);
    this.strict = dialect.has(Trait.STRICT_COMPARISONS);
    this.pipesMayBeOr = dialect.has(Trait.MODAL_OPERATORS);
  }

  public boolean isConstant(Span span) {
    Operand value = constants.read(span.from());
    return value != null
        && value != Operand.UNSAFE
        && constants.at == span.to()
        && (span.size() == 1 || !mayRunUserCode(span));
  }

  /** The source may check a constant against a user's domain anew for each row. */
  private boolean mayRunUserCode(Span span) {
    return overloaded
        || (runsUserCode
            && tokens.slice(span).stream().anyMatch(token -> token.is("::") || token.is("CAST")));
  }

  /** The whole of a span as a safe condition, or null. */
  public @Nullable Condition whole(Block block, Span span) {
    Reader reader = new Reader(block, new Condition(tokens, span), false);
    return !mayRunUserCode(span) && reader.disjunction(span.from()) == span.to()
        ? reader.condition
        : null;
  }

  /** The safe ones among the conditions that AND joins in a clause of a block. */
  public List<Condition> safeParts(Block block, Span span) {
    List<Condition> safe = known.get(span);
    if (safe == null) {
      safe =
          parts(span).stream()
              .map(part -> whole(block, part))
              .filter(Objects::nonNull)
              .collect(Collectors.toList());
      known.put(span, safe);
    }
    return safe;
  }

  /**
   * Whether a part of a clause cannot fail on any row, apart from what its subquery does. That is
   * true of a simple condition and, on PostgreSQL, also of {@code lower(name) = 'ann'} and {@code
   * id IN (SELECT ...)}.
   */
  public boolean isHarmless(Block block, Span clause, Span part) {
    if (overloaded) {
      return false;
    }
    return new Reader(block, new Condition(tokens, part), strict).disjunction(part.from())
            == part.to()
        || (strict && clause.equals(block.span(Block.Clause.WHERE)) && isSemiJoin(part));
  }

  /**
   * {@code column IN (SELECT ...)} becomes a join, which sees only kept rows. Any other subquery
   * may be run for a hidden row.
   */
  private boolean isSemiJoin(Span part) {
    DottedName column = DottedName.column(tokens, part.from());
    int at = column == null ? part.to() : column.span().to();
    return at < part.to()
        && tokens.are(at, "IN", "(", "SELECT")
        && tokens.after(at + 1) == part.to();
  }

  /** The column of an expression that is one call which cannot fail, or null. */
  public @Nullable DottedName harmlessCall(Block block, Span span) {
    DottedName column =
        strict && !overloaded
            ? InfallibleCalls.columnAt(tokens, origins, block, span.from())
            : null;
    return column != null && tokens.after(span.from() + 1) == span.to() ? column : null;
  }

  /** The conditions that AND joins in a clause. */
  public List<Span> parts(Span span) {
    List<Span> parts = new ArrayList<>();
    for (Span part : conjuncts(span)) {
      boolean wrapped = tokens.get(part.from()).is("(") && tokens.after(part.from()) == part.to();
      if (wrapped && !tokens.get(part.from() + 1).keyword().matches("SELECT|WITH|VALUES|TABLE")) {
        parts.addAll(parts(new Span(part.from() + 1, part.to() - 1)));
      } else {
        parts.add(part);
      }
    }
    return parts;
  }

  /** END can be a column's name, so nothing between the first CASE and the last END is split. */
  private List<Span> conjuncts(Span span) {
    int firstCase = span.to();
    int lastEnd = -1;
    for (int at = span.from(); at < span.to(); at = tokens.after(at)) {
      Token token = tokens.get(at);
      if (token.is(",") || (LOOSER_THAN_AND.has(token) && (pipesMayBeOr || !token.is("||")))) {
        return new ArrayList<>(Collections.singleton(span));
      }
      firstCase = token.is("CASE") ? Math.min(firstCase, at) : firstCase;
      lastEnd = token.is("END") ? at : lastEnd;
    }
    List<Span> parts = new ArrayList<>();
    int start = span.from();
    int betweens = 0;
    for (int at = start; at < span.to(); at = tokens.after(at)) {
      if (at >= firstCase && at <= lastEnd) {
        continue;
      }
      betweens += tokens.get(at).is("BETWEEN") ? 1 : 0;
      if (tokens.get(at).is("AND") && betweens-- == 0) {
        betweens = 0;
        parts.add(new Span(start, at));
        start = at + 1;
      }
    }
    if (start < span.to()) {
      parts.add(new Span(start, span.to()));
    }
    return parts;
  }

  /** Each method returns the index after what it read, or FAILED. */
  private final class Reader {
    private static final int FAILED = -2;

    final Condition condition;
    private final Block block;
    private final boolean takesCalls;
    private final List<@Nullable Kind> kinds = new ArrayList<>();
    private final Set<Operand> values = EnumSet.noneOf(Operand.class);

    Reader(Block block, Condition condition, boolean takesCalls) {
      this.takesCalls = takesCalls;
      this.block = block;
      this.condition = condition;
    }

    int disjunction(int from) {
      int at = factor(from);
      while (at != FAILED
          && at < condition.span().to()
          && (tokens.get(at).is("AND") || tokens.get(at).is("OR"))) {
        at = factor(at + 1);
      }
      return at;
    }

    /** MySQL can bind NOT tighter than a comparison, so there it needs parentheses. */
    private int factor(int from) {
      boolean negated =
          tokens.get(from).is("NOT") && (!pipesMayBeOr || tokens.get(from + 1).is("("));
      int start = negated ? from + 1 : from;
      int columns = condition.columns.size();
      int at = comparison(start);
      if (at != FAILED || !tokens.get(start).is("(")) {
        return at;
      }
      condition.columns.subList(columns, condition.columns.size()).clear();
      return disjunction(start + 1) == tokens.partner(start) ? tokens.after(start) : FAILED;
    }

    private int comparison(int from) {
      kinds.clear();
      values.clear();
      int columns = condition.columns.size();
      int left = operand(from);
      int at = left == FAILED ? FAILED : test(left);
      return at != FAILED
              && convertsNoColumn()
              && !(strict && mayOverflowFloat(new Span(from, at), columns))
          ? at
          : FAILED;
    }

    /**
     * PostgreSQL compares a numeric with a float as a float, and quotes one that is too large for
     * that. The comparison's columns start at the given index.
     */
    private boolean mayOverflowFloat(Span comparison, int firstColumn) {
      boolean wide = false;
      boolean floating = tokens.slice(comparison).stream().anyMatch(this::mayMakeFloat);
      for (DottedName column : condition.columns.subList(firstColumn, condition.columns.size())) {
        Origin origin = origins.in(block, column);
        FieldType type = origin == null ? null : origin.type();
        boolean decimal = type != null && type.kind() == Kind.DOUBLE && !type.isFloating();
        wide |=
            type != null
                && decimal
                && (type.precision() == FieldType.UNLIMITED || type.precision() > FLOAT_DIGITS);
        floating |= !decimal && origins.kind(block, column) != Kind.LONG;
      }
      return wide && floating;
    }

    private boolean mayMakeFloat(Token token) {
      Operand bound = token.type() == Token.Type.PARAMETER ? parameters.apply(token.slot()) : null;
      return token.is("::")
          || token.is("CAST")
          || bound == Operand.FLOAT
          || bound == Operand.OBJECT;
    }

    private int test(int from) {
      int at = tokens.get(from).is("NOT") ? from + 1 : from;
      Token operator = tokens.get(at);
      if (at == from && COMPARISONS.has(operator)) {
        boolean any = strict && tokens.are(at + 1, "ANY", "(");
        return operand(any ? at + 2 : at + 1);
      } else if (at == from && operator.is("IS")) {
        condition.testsNull = true;
        at += tokens.get(at + 1).is("NOT") ? 2 : 1;
        boolean truth = tokens.get(at).is("TRUE") || tokens.get(at).is("FALSE");
        values.add(truth ? Operand.NUMBER : Operand.NOTHING);
        return truth || tokens.get(at).is("NULL") ? at + 1 : FAILED;
      } else if (operator.is("BETWEEN")) {
        at = operand(at + 1);
        return tokens.get(at).is("AND") ? operand(at + 1) : FAILED;
      } else if (operator.is("IN") && tokens.get(at + 1).is("(")) {
        at++;
        do {
          at = operand(at + 1);
        } while (tokens.get(at).is(","));
        return tokens.get(at).is(")") ? at + 1 : FAILED;
      } else if (operator.is("LIKE") || operator.is("ILIKE") || (strict && operator.is("~~"))) {
        return pattern(at + 1);
      }
      // A column alone, as in WHERE active.
      values.add(Operand.NUMBER);
      return at == from && !tokens.get(from - 1).is(")") ? at : FAILED;
    }

    /**
     * A pattern that ends in its escape character fails, but only on a row that gets that far.
     * Other casts than these could cut it short, as in {@code 'a\_'::varchar(2)}.
     */
    private int pattern(int at) {
      int columns = kinds.size();
      Token pattern = tokens.get(at);
      boolean plain =
          strict ? !Operand.mayEndInEscape(pattern.text()) : !pattern.value().endsWith("\\");
      int end = operand(at);
      return plain
              && kinds.size() == columns
              && end > at
              && tokens.slice(at + 1, end).stream().allMatch(CASTS_TO_TEXT::has)
          ? end
          : FAILED;
    }

    private int operand(int from) {
      Operand value = constants.read(from);
      if (value != null) {
        values.add(value);
        return constants.at;
      }
      if (takesCalls && InfallibleCalls.columnAt(tokens, origins, block, from) != null) {
        kinds.add(null);
        return tokens.after(from + 1);
      }
      int depth = 0;
      while (tokens.get(from + depth).is("(")) {
        depth++;
      }
      DottedName column = DottedName.column(tokens, from + depth);
      if (column == null || (depth > 0 && tokens.after(from) != column.span().to() + depth)) {
        return FAILED;
      }
      Kind kind = origins.kind(block, column);
      kinds.add(kind);
      condition.columns.add(column);
      int end = column.span().to() + depth;
      // PostgreSQL prints a view's varchar columns with this cast, which changes nothing.
      boolean relabelled = strict && kind == Kind.STRING && tokens.are(end, "::", "TEXT");
      return relabelled ? end + 2 : end;
    }

    private boolean convertsNoColumn() {
      if (strict) {
        return !values.contains(Operand.UNSAFE);
      }
      for (Kind kind : kinds) {
        if (kind == null
            || !values.stream().allMatch(value -> value.suits(kind))
            || !comparable(kind, Objects.requireNonNull(kinds.get(0)))) {
          return false;
        }
      }
      return !values.contains(Operand.UNSAFE);
    }
  }

  /** Whether a database that converts operands freely compares these without reading text. */
  public static boolean comparable(Kind left, Kind right) {
    return left == right
        || (left.isNumber() && right.isNumber())
        || (left.isTemporal() && right.isTemporal());
  }
}

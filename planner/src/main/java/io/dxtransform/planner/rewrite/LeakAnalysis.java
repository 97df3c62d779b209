package io.dxtransform.planner.rewrite;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Origin;
import io.dxtransform.syntax.Outline;
import io.dxtransform.syntax.SelectItem;
import io.dxtransform.table.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the columns that a statement uses in a way that could fail. The source may test the user's
 * conditions before ours, so such a use could fail on a hidden row, and quote it.
 *
 * <pre>{@code
 * WHERE id = 2 AND name LIKE 'A%'              none: a plain comparison cannot fail
 * WHERE id = 2 AND name::int = 1               name
 * FROM (SELECT score AS s ...) WHERE 9 / s > 1 score, through its alias
 * WHERE name = 1                               name, where the source converts text to compare it
 * }</pre>
 *
 * <p>{@link SqlSubquery} holds these columns back. One too many costs only speed, so every use that
 * is not plainly safe counts.
 */
final class LeakAnalysis {
  private static final Words AGGREGATES = new Words("COUNT SUM AVG MIN MAX");
  private static final Words GRAMMAR =
      new Words(
          "SELECT FROM WHERE AND AS ON USING JOIN INNER LEFT RIGHT FULL OUTER CROSS UNION ALL WITH"
              + " GROUP ORDER BY LIMIT OFFSET DISTINCT");

  /** Words that can make a failing value of NULL, as in {@code exp(COALESCE(score, 1000))}. */
  private static final Pattern REPLACES_NULL =
      Pattern.compile(
          "COALESCE|CASE.*|IS|ISNULL|IF|IFNULL|NVL2?|DECODE|CONCAT.*|GREATEST|LEAST|JSON.*|QUOTE|FIELD|ELT|INTERVAL|MAKE_SET|CHAR|ARRAY|ROW|<=>|OR|\\|\\|");

  private final PlanningContext planning;
  private final Outline outline;
  private final Tokens tokens;
  private final RequiredColumns required;
  private final boolean neverConverts;
  private final BitSet safe = new BitSet();
  private final ColumnMentions risky;

  /** Columns that are only compared, but with something that may make the source convert text. */
  private final ColumnMentions converted;

  private final List<DottedName> positional = new ArrayList<>();
  private final Map<String, List<DottedName>> aliased = new HashMap<>();
  private final List<DottedName> compared = new ArrayList<>();
  private final Map<Block, Set<String>> conditionNames = new HashMap<>();
  private final Map<Block, List<Span>> mayFail = new HashMap<>();
  private final boolean needsBarrier;
  private boolean hasUnsafeColumn;
  private boolean mayReplaceNull;

  LeakAnalysis(PlanningContext planning, RequiredColumns required) {
    this.planning = planning;
    this.outline = planning.outline();
    this.tokens = planning.tokens();
    this.required = required;
    this.neverConverts = planning.dialect().has(Trait.STRICT_COMPARISONS);
    risky = required.newMentions();
    converted = required.newMentions();
    outline.blocks().forEach(this::markSafe);
    List<DottedName> unsafe = new ArrayList<>();
    for (DottedName name : required.names()) {
      int at = name.span().from();
      if (!safe.get(at) && !GRAMMAR.has(name.last())) {
        unsafe.add(name);
        hasUnsafeColumn |= !tokens.get(name.span().to()).is("(");
      }
    }
    FailingConditions failing = new FailingConditions(planning, unsafe, mayFail);
    needsBarrier = failing.needsBarrier();
    for (DottedName name : required.names()) {
      if (safe.get(name.span().from()) && failing.feedsFailingSubquery(name)) {
        unsafe.add(name);
        hasUnsafeColumn = true;
      }
    }
    for (int at = safe.nextClearBit(0); at < tokens.size(); at = safe.nextClearBit(at + 1)) {
      mayReplaceNull = mayReplaceNull || REPLACES_NULL.matcher(tokens.get(at).keyword()).matches();
    }
    if (hasUnsafeColumn) {
      unsafe.addAll(positional);
    }
    mentionWithAliases(unsafe, risky);
    mentionWithAliases(compared, converted);
  }

  /** Notes names, and the columns behind those that are aliases. */
  private void mentionWithAliases(List<DottedName> names, ColumnMentions into) {
    Set<String> followed = new HashSet<>();
    for (Deque<DottedName> pending = new ArrayDeque<>(names); !pending.isEmpty(); ) {
      DottedName name = pending.remove();
      required.mention(name, into);
      String key = planning.dialect().columnKey(name.last().value());
      if (followed.add(key)) {
        pending.addAll(aliased.getOrDefault(key, Collections.emptyList()));
      }
    }
  }

  private void markSafe(Block block) {
    markSafe(block, block.span(Block.Clause.WHERE));
    for (FromItem item : block.items()) {
      markSafe(block, item.on());
      safe.set(item.using().from(), item.using().to());
      for (int at = item.using().from(); at < item.using().to() && !neverConverts; at++) {
        DottedName column = DottedName.at(tokens, at);
        if (column != null && !isTextInEveryTable(block, column)) {
          compared.add(column);
        }
      }
    }
    if (block.hasNaturalJoins() && !neverConverts) {
      converted.addEverything();
    }
    if (block.role() != Block.Role.NESTED) {
      for (Block.Clause clause :
          EnumSet.of(Block.Clause.GROUP_BY, Block.Clause.WINDOW, Block.Clause.ORDER_BY)) {
        markOwnTokensSafe(block, block.span(clause));
      }
      markAggregates(block, block.span(Block.Clause.SELECT));
      markAggregates(block, block.span(Block.Clause.HAVING));
    }
    block.outputs().forEach(output -> markOutput(block, output));
  }

  private void markSafe(Block block, Span span) {
    for (Span part : planning.conditions().parts(span)) {
      if (planning.conditions().isHarmless(block, span, part)) {
        markOwnTokensSafe(block, part);
      } else {
        mayFail.computeIfAbsent(block, key -> new ArrayList<>()).add(part);
      }
    }
  }

  private boolean isTextInEveryTable(Block block, DottedName column) {
    return block.items().stream()
        .allMatch(
            item -> {
              Origin origin = planning.origins().in(item, column);
              return origin == null ? item.table() != null : origin.kind() == Kind.STRING;
            });
  }

  /** Skips the tokens of the block's subqueries, which are judged as blocks of their own. */
  private void markOwnTokensSafe(Block block, Span span) {
    for (int at = span.from(); at < span.to(); at++) {
      if (outline.owner(at) == block) {
        safe.set(at);
      }
    }
  }

  private void markAggregates(Block block, Span span) {
    for (int at = span.from(); at < span.to(); at++) {
      if (AGGREGATES.has(tokens.get(at))
          && tokens.get(at + 1).is("(")
          && outline.owner(at) == block) {
        markOwnTokensSafe(block, new Span(at, tokens.after(at + 1)));
        at = tokens.partner(at + 1);
      }
    }
  }

  private void markOutput(Block block, SelectItem output) {
    Token alias = output.alias();
    // In "SELECT lower(name) AS n", a risky use of n is a risky use of name.
    DottedName name =
        output.name() == null && alias != null
            ? planning.conditions().harmlessCall(block, output.expression())
            : output.name();
    boolean top = block.role() == Block.Role.TOP;
    safe.set(output.expression().to(), output.span().to());
    // MySQL and H2 let a condition name a column of the same select list.
    boolean tested = !neverConverts && alias != null && isNamedInConditions(block, alias.value());
    if (name == null || required.wholeRow(name) != null) {
      if (top && !tested) {
        markOwnTokensSafe(block, output.span());
      }
      return;
    }
    safe.set(output.span().from(), output.span().to());
    if (alias != null && (!top || tested)) {
      aliased
          .computeIfAbsent(planning.dialect().columnKey(alias.value()), key -> new ArrayList<>())
          .add(name);
    }
    if (!top && (block.isPositional() || required.renames())) {
      positional.add(name);
    }
    if (!top
        && !neverConverts
        && (block.isPositional() || block.role() == Block.Role.NESTED)
        && !name.isStar()) {
      compared.add(name);
    }
  }

  private boolean isNamedInConditions(Block block, String alias) {
    return conditionNames
        .computeIfAbsent(
            block,
            key ->
                Stream.of(Block.Clause.WHERE, Block.Clause.HAVING)
                    .flatMap(clause -> tokens.slice(block.span(clause)).stream())
                    .map(token -> planning.dialect().columnKey(token.value()))
                    .collect(Collectors.toSet()))
        .contains(planning.dialect().columnKey(alias));
  }

  /** Whether the statement can replace a NULL, so that NULL for a hidden value is not enough. */
  boolean mayReplaceNull() {
    return mayReplaceNull;
  }

  /** Whether a condition could fail on a hidden row even if that row's columns are held back. */
  boolean needsBarrier() {
    return needsBarrier;
  }

  /** The fields of a protected table that must be held back until a row is known to be kept. */
  BitSet riskyFields(FromItem item) {
    SourceTable table = Objects.requireNonNull(item.table());
    Block block = item.block();
    boolean inner =
        block.role() != Block.Role.TOP && !block.isExistsQuery() && required.starCovers(item);
    boolean renamed =
        !item.aliasColumns().isEmpty()
            || block.hidesNames()
            || (inner
                && (block.isPositional()
                    || required.renames()
                    || block.role() == Block.Role.NESTED));
    if (renamed && (hasUnsafeColumn || !neverConverts)) {
      return table.columns();
    }
    BitSet fields = risky.of(item);
    converted.of(item).stream()
        .filter(field -> !table.fields().get(field).type().kind().isNumber())
        .forEach(fields::set);
    return fields;
  }
}

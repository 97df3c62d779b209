package io.dxtransform.planner.rewrite;

import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.Outline;
import io.dxtransform.syntax.SelectItem;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * Finds conditions that can fail even though every risky column is held back. Each of these fails
 * only if row 2 exists, and so would tell of it although it is hidden:
 *
 * <pre>{@code
 * WHERE id = 2 AND 1 / (random() * 0)::int = 1
 * WHERE id = 2 AND score = (SELECT total FROM orders)     on MySQL and H2: "more than one row"
 * }</pre>
 *
 * <p>{@link SqlSubquery} then adds a barrier, so that hidden rows are gone before the test.
 */
final class FailingConditions {
  /** Words before a bracket that PostgreSQL need not compute anew for each row. */
  private static final Words NOT_VOLATILE =
      new Words(
          "NOT OR IN EXISTS ANY SOME BETWEEN LIKE WHEN THEN ELSE HAVING VALUES LATERAL OVER FILTER"
              + " CAST COALESCE NULLIF GREATEST LEAST COUNT SUM AVG MIN MAX ROUND ABS LOWER UPPER"
              + " LENGTH TRIM SUBSTR SUBSTRING CONCAT EXTRACT DATE_TRUNC NOW NUMERIC VARCHAR");

  /** Calls around one column C, with literals L. They have nothing to fail on once C is NULL. */
  private static final Pattern ON_ONE_COLUMN =
      Pattern.compile("((name \\( )*C( , L| \\))*|C [-+*/%] L)( (=|<>|!=|[<>]=?|LIKE) L)?");

  private static final int LONGEST_FORM = 24;

  private final PlanningContext planning;
  private final Outline outline;
  private final Tokens tokens;
  private final BitSet unsafe = new BitSet();
  private final Map<Block, List<Span>> mayFail;
  private final Set<Block> failing = new HashSet<>();

  /** Takes the names that are not plainly safe, and each block's conditions that may fail. */
  FailingConditions(
      PlanningContext planning, List<DottedName> names, Map<Block, List<Span>> mayFail) {
    this.planning = planning;
    this.outline = planning.outline();
    this.tokens = planning.tokens();
    this.mayFail = mayFail;
    failing.addAll(mayFail.keySet());
    for (DottedName name : names) {
      unsafe.set(name.span().from());
      failing.add(outline.owner(name.span().from()));
    }
  }

  /** Whether a name may hand an outer row's column to a subquery that can fail. */
  boolean feedsFailingSubquery(DottedName name) {
    for (Block block = outline.owner(name.span().from());
        block != null && planning.origins().in(block, name) == null;
        block = block.parent()) {
      if (block.role() == Block.Role.NESTED && !cannotFail(block) && !isInTopSelectList(block)) {
        return true;
      }
    }
    return false;
  }

  /** Whether it is an EXISTS or IN subquery of plain tables under harmless conditions. */
  private boolean cannotFail(Block block) {
    int select = block.span(Block.Clause.SELECT).from() - 1;
    return (block.isExistsQuery() || tokens.are(select - 2, "IN", "(", "SELECT"))
        && block.hasOnly()
        && !failing.contains(block)
        && block.items().stream().allMatch(item -> item.table() != null)
        && !hasUnsafe(block.span(Block.Clause.WHERE));
  }

  /** A subquery in the statement's own select list runs only for rows that have passed. */
  private static boolean isInTopSelectList(Block block) {
    Block outer = block.parent();
    int at = block.span(Block.Clause.SELECT).from();
    return outer != null
        && outer.role() == Block.Role.TOP
        && at >= outer.span(Block.Clause.SELECT).from()
        && at < outer.span(Block.Clause.SELECT).to();
  }

  private boolean hasUnsafe(Span span) {
    int first = unsafe.nextSetBit(span.from());
    return first >= 0 && first < span.to();
  }

  /** Whether hidden rows must be gone before the source tests any condition that may fail. */
  boolean needsBarrier() {
    return planning.dialect().has(Trait.LATERAL_GUARD)
        ? unsafe.stream().anyMatch(this::mayBeVolatile)
        : outline.blocks().stream().anyMatch(this::mayFailOnNull);
  }

  /** PostgreSQL tests any other condition without a column once, before it reads a row. */
  private boolean mayBeVolatile(int at) {
    DottedName name = Objects.requireNonNull(DottedName.at(tokens, at));
    return tokens.get(name.span().to()).is("(") && !NOT_VOLATILE.has(name.last());
  }

  /** MySQL and H2 go on to a condition's other operands, even if a held column is NULL. */
  private boolean mayFailOnNull(Block block) {
    return hasUnsafe(block.span(Block.Clause.HAVING))
        || (block.role() == Block.Role.TABLE
            && block.outputs().stream()
                .map(SelectItem::expression)
                .anyMatch(value -> hasUnsafe(value) && !isOnOneColumn(block, value)))
        || mayFail.getOrDefault(block, Collections.emptyList()).stream()
            .anyMatch(part -> !isExistsThatCannotFail(part) && !isOnOneColumn(block, part));
  }

  private boolean isExistsThatCannotFail(Span part) {
    int at = part.from() + (tokens.get(part.from()).is("NOT") ? 1 : 0);
    Block query = tokens.are(at, "EXISTS", "(", "SELECT") ? outline.owner(at + 3) : null;
    return query != null && tokens.after(at + 1) == part.to() && cannotFail(query);
  }

  private boolean isOnOneColumn(Block block, Span part) {
    if (part.size() > LONGEST_FORM) {
      return false;
    }
    StringJoiner form = new StringJoiner(" ");
    for (int at = part.from(); at < part.to(); at++) {
      Token token = tokens.get(at);
      DottedName column = DottedName.column(tokens, at);
      if (column != null && planning.origins().in(block, column) != null) {
        form.add("C");
        at = column.span().to() - 1;
      } else if (token.isName() || token.type() == Token.Type.SYMBOL) {
        form.add(token.isName() && !token.is("LIKE") ? "name" : token.keyword());
      } else {
        form.add("L");
      }
    }
    return ON_ONE_COLUMN.matcher(form.toString()).matches();
  }
}

package io.dxtransform.planner.rewrite;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.ColumnNames;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.SelectItem;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which columns of each protected table a statement needs. */
final class RequiredColumns {
  private final PlanningContext planning;
  private final Dialect dialect;
  private final List<DottedName> names;
  private final Map<String, List<FromItem>> items = new HashMap<>();
  private final Set<String> tables = new HashSet<>();
  private final Set<Integer> stars = new HashSet<>();
  private final ColumnMentions mentions;
  private final ColumnNames columns;
  private boolean starsOfSubqueriesCount;
  private boolean renames;

  RequiredColumns(PlanningContext planning) {
    this.planning = planning;
    this.dialect = planning.dialect();
    this.names = planning.outline().names();
    this.columns = new ColumnNames(planning.tokens(), planning.origins());
    for (FromItem item : planning.outline().items()) {
      Token exposed = item.exposedName();
      if (exposed != null) {
        items
            .computeIfAbsent(dialect.columnKey(exposed.value()), key -> new ArrayList<>())
            .add(item);
      }
      renames |=
          !item.aliasColumns().isEmpty() && (item.name() != null || item.block().hidesNames());
    }
    items.forEach(
        (name, named) -> {
          if (named.stream().allMatch(item -> item.table() != null)) {
            tables.add(name);
          }
        });
    mentions = newMentions();
    Set<Integer> labels = new HashSet<>();
    for (Block block : planning.outline().blocks()) {
      block.outputs().stream()
          .filter(output -> output.isStar() && isOfOwnItem(block, output.name()))
          .forEach(star -> stars.add(star.span().from()));
      addLabels(block, labels);
      starsOfSubqueriesCount |=
          needsWholeStar(block)
              && block.items().stream().anyMatch(item -> item.table() == null && starCovers(item));
      if (block.hasNaturalJoins() || block.hidesNames()) {
        mentions.addEverything();
      }
    }
    names.stream()
        .filter(name -> !labels.contains(name.span().from()))
        .forEach(name -> mention(name, mentions));
  }

  /** A star of an outer query's item takes all its columns, whatever that query selects. */
  private boolean isOfOwnItem(Block block, @Nullable DottedName star) {
    return star == null
        || block.items().stream().anyMatch(item -> planning.origins().qualifies(star, item));
  }

  /**
   * Notes where a label is given after AS, or is all of a sort key. It is no use of a column of
   * that name, on which the login may have no grant.
   */
  private void addLabels(Block block, Set<Integer> labels) {
    Tokens tokens = planning.tokens();
    Set<String> given = new HashSet<>();
    for (SelectItem output : block.outputs()) {
      if (tokens.get(output.expression().to()).is("AS")) {
        labels.add(output.span().to() - 1);
        given.add(tokens.get(output.span().to() - 1).value());
      }
    }
    for (Span key : tokens.split(block.span(Block.Clause.ORDER_BY), ",")) {
      boolean bare = key.size() == 1 || tokens.get(key.from() + 1).keyword().matches("ASC|DESC");
      if (bare && given.contains(tokens.get(key.from()).value())) {
        labels.add(key.from());
      }
    }
  }

  ColumnNames columns() {
    return columns;
  }

  ColumnMentions newMentions() {
    return new ColumnMentions(dialect, tables);
  }

  List<DottedName> names() {
    return names;
  }

  /** Whether a list of names gives other names to the columns of a table or WITH query. */
  boolean renames() {
    return renames;
  }

  /** Notes a name as a column, and as a whole row if it can be one. */
  void mention(DottedName name, ColumnMentions into) {
    String row = wholeRow(name);
    if (row != null) {
      into.addRow(row);
    }
    if (!name.isStar()) {
      into.add(name);
    }
  }

  /** The qualifier whose whole row a name stands for, or null. */
  @Nullable String wholeRow(DottedName name) {
    Token qualifier = name.qualifier();
    if (name.isStar()) {
      return stars.contains(name.span().from()) || qualifier == null ? null : qualifier.value();
    } else if (!dialect.has(Trait.WHOLE_ROWS) || planning.tokens().get(name.span().to()).is("(")) {
      return null;
    } else if (qualifier == null) {
      return items.containsKey(dialect.columnKey(name.last().value())) ? name.last().value() : null;
    }
    // c.to_json calls that function on the row, if c has no such column.
    FromItem item = planning.origins().named(planning.outline().owner(name.span().from()), name);
    boolean calls =
        item != null
            && (item.table() != null || columns.isQuery(item))
            && !columns.has(item, name.last().value());
    return calls ? qualifier.value() : null;
  }

  /** Whether the columns of a block's star matter even if nothing names them. */
  private static boolean needsWholeStar(Block block) {
    return !block.isExistsQuery()
        && (block.role() != Block.Role.TABLE
            || block.isPositional()
            || !block.hasOnly(Block.Clause.PAGING));
  }

  boolean starCovers(FromItem item) {
    return item.block().outputs().stream()
        .anyMatch(
            output ->
                output.isStar()
                    && (output.name() == null
                        || planning
                            .origins()
                            .qualifies(Objects.requireNonNull(output.name()), item)));
  }

  BitSet needed(FromItem item) throws SQLException {
    SourceTable table = Objects.requireNonNull(item.table());
    Block block = item.block();
    BitSet named = mentions.of(item);
    if (named.intersects(table.relation().invisible())
        && ((starCovers(item) && !block.isExistsQuery())
            || block.hasNaturalJoins()
            || !item.aliasColumns().isEmpty())) {
      throw SqlState.refusal(
          "a star together with an invisible column of " + table.name(),
          "the subquery that takes the table's place cannot hide a column from a star",
          "List the columns");
    }
    return read(item);
  }

  /** The columns that the statement may read of an item. */
  BitSet read(FromItem item) {
    Block block = item.block();
    boolean starCounts =
        needsWholeStar(block) || (!block.isExistsQuery() && (starsOfSubqueriesCount || renames));
    BitSet read = mentions.of(item);
    if (!item.aliasColumns().isEmpty() || (starCounts && starCovers(item))) {
      read.or(Objects.requireNonNull(item.table()).visible());
    }
    return read;
  }
}

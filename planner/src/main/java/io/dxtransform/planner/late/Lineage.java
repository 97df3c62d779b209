package io.dxtransform.planner.late;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Token;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Origins;
import io.dxtransform.syntax.Outline;
import io.dxtransform.syntax.SelectItem;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Follows columns from their tables through subqueries, and WITH queries that are read once. Unlike
 * {@link Origins} it goes through joins and groups, and can list all that a name might mean.
 */
final class Lineage {
  /** A column of a select list, in which stars are spelled out. */
  static final class Selected {
    final String label;

    /** The column that is all of its expression, or null. */
    final @Nullable TracedColumn source;

    Selected(String label, @Nullable TracedColumn source) {
      this.label = label;
      this.source = source;
    }
  }

  /** An alias that no source trims or cuts short, so that only this spelling can mean it. */
  private static final Pattern EXACT_ALIAS = Pattern.compile("[\\p{L}\\w](.*\\S)?");

  private static final int LONGEST_ALIAS_BYTES = 59;

  private final Outline outline;
  private final Dialect dialect;
  private final Origins origins;
  private final Map<FromItem, Block> queries = new HashMap<>();
  private final Map<Block, FromItem> holders = new HashMap<>();
  private final Map<FromItem, List<TracedColumn>> columns = new HashMap<>();
  private final Map<FromItem, Map<String, List<TracedColumn>>> columnsByName = new HashMap<>();
  private final Map<Block, Optional<List<Selected>>> outputs = new HashMap<>();

  Lineage(PlanningContext planning) {
    outline = planning.outline();
    dialect = planning.dialect();
    origins = planning.origins();
    for (FromItem item : outline.items()) {
      Block query = item.query() != null ? item.query() : onlyUseOfWithQuery(item);
      if (query != null
          && query.role() == Block.Role.TABLE
          && !query.isPositional()
          && item.table() == null
          && item.exposedName() != null
          && item.aliasColumns().isEmpty()) {
        queries.put(item, query);
        holders.put(query, item);
      }
    }
  }

  /** The query must end before the item, so that nothing leads back to itself. */
  private @Nullable Block onlyUseOfWithQuery(FromItem item) {
    Block query = item.cteQuery();
    return query != null
            && end(query, Block.Clause.OTHER) <= item.span().from()
            && outline.items().stream().filter(other -> other.cteQuery() == query).count() == 1
        ? query
        : null;
  }

  /** The index after a block's clauses up to this one, whether it has that or not. */
  static int end(Block block, Block.Clause last) {
    return EnumSet.range(Block.Clause.SELECT, last).stream()
        .mapToInt(clause -> block.span(clause).to())
        .max()
        .orElse(0);
  }

  /** Whether an item only stands for the parentheses around a join. */
  static boolean isParentheses(FromItem item) {
    return item.span().isEmpty();
  }

  /** The query behind an item, if its columns can be followed. */
  @Nullable Block queryOf(FromItem item) {
    Block query = queries.get(item);
    return query != null && outputsOf(query) != null ? query : null;
  }

  /** The item through which a block's columns go on, if they can be followed. */
  @Nullable FromItem holderOf(Block block) {
    return outputsOf(block) == null ? null : holders.get(block);
  }

  /** An item and the holders above it, up to the top block; null if its rows go anywhere else. */
  @Nullable List<FromItem> pathToTop(FromItem item) {
    List<FromItem> path = new ArrayList<>();
    for (FromItem via = item; via != null; via = holderOf(via.block())) {
      path.add(via);
      if (via.block().role() == Block.Role.TOP) {
        return path;
      }
    }
    return null;
  }

  /** All of an item's columns, or none if they cannot be followed. */
  List<TracedColumn> columnsOf(FromItem item) {
    List<TracedColumn> known = columns.get(item);
    if (known == null) {
      known = listColumns(item);
      columns.put(item, known);
    }
    return known;
  }

  private List<TracedColumn> listColumns(FromItem item) {
    List<TracedColumn> all = new ArrayList<>();
    SourceTable table = item.table();
    Block query = queryOf(item);
    if (table != null && item.aliasColumns().isEmpty()) {
      table.columns().stream()
          .forEach(
              field ->
                  all.add(new TracedColumn(item, table.fields().get(field).name(), item, field)));
    } else if (query != null) {
      for (Selected output : Objects.requireNonNull(outputsOf(query))) {
        TracedColumn source = output.source;
        all.add(
            new TracedColumn(
                item,
                output.label,
                source == null ? null : source.item,
                source == null ? -1 : source.field));
      }
    }
    return all;
  }

  private List<TracedColumn> named(FromItem item, String name) {
    List<TracedColumn> all = columnsOf(item);
    return columnsByName
        .computeIfAbsent(
            item,
            key ->
                all.stream()
                    .collect(Collectors.groupingBy(column -> dialect.columnKey(column.name))))
        .getOrDefault(dialect.columnKey(name), Collections.emptyList());
  }

  /** The columns that a block gives, or null if we cannot list them. */
  @Nullable List<Selected> outputsOf(Block block) {
    Optional<List<Selected>> known = outputs.get(block);
    if (known == null) {
      known = Optional.ofNullable(listOutputs(block));
      outputs.put(block, known);
    }
    return known.orElse(null);
  }

  private @Nullable List<Selected> listOutputs(Block block) {
    List<Selected> all = new ArrayList<>();
    for (SelectItem output : block.outputs()) {
      if (!output.isStar()) {
        all.add(new Selected(output.label(), handedOn(block, output)));
        continue;
      }
      List<TracedColumn> starred = starred(block, output);
      if (starred == null) {
        return null;
      }
      starred.forEach(column -> all.add(new Selected(column.name, column)));
    }
    return all.isEmpty() || block.hidesNames() ? null : all;
  }

  /** The column that a select item hands on as it is, or null. */
  @Nullable TracedColumn handedOn(Block block, SelectItem output) {
    Token alias = output.alias();
    boolean exactAlias =
        alias == null
            || (alias.isName()
                && EXACT_ALIAS.matcher(alias.value()).matches()
                && alias.value().getBytes(StandardCharsets.UTF_8).length <= LONGEST_ALIAS_BYTES);
    return output.isColumn() && exactAlias
        ? inOwnItems(block, Objects.requireNonNull(output.name()))
        : null;
  }

  /** The columns that a star stands for, or null unless each can be named in its place. */
  @Nullable List<TracedColumn> starred(Block block, SelectItem star) {
    DottedName name = star.name();
    boolean merges =
        block.hasNaturalJoins() || block.items().stream().anyMatch(item -> !item.using().isEmpty());
    List<TracedColumn> all = new ArrayList<>();
    for (FromItem item : block.items()) {
      if (isParentheses(item) || (name != null && !origins.qualifies(name, item))) {
        continue;
      }
      SourceTable table = item.table();
      if (columnsOf(item).isEmpty() || (table != null && table.relation().table().isPartial())) {
        return null;
      }
      for (TracedColumn column : columnsOf(item)) {
        if (column.name.isEmpty() || named(item, column.name).size() > 1) {
          return null;
        } else if (table == null || !table.relation().invisible().get(column.field)) {
          all.add(column);
        }
      }
    }
    return all.isEmpty() || !star.isPlainStar() || (merges && name == null) ? null : all;
  }

  private @Nullable TracedColumn inOwnItems(Block block, DottedName name) {
    List<TracedColumn> found = new ArrayList<>();
    for (FromItem item : block.items()) {
      if (origins.qualifies(name, item)) {
        found.addAll(named(item, name.last().value()));
      }
    }
    return found.size() == 1 ? found.get(0) : null;
  }

  /** The one column that a name in a block means under any source's rules, or null. */
  @Nullable TracedColumn resolve(Block block, DottedName name) {
    Set<TracedColumn> all = new HashSet<>(meanings(name));
    TracedColumn column = all.size() == 1 ? all.iterator().next() : null;
    boolean mayBeLabel =
        name.qualifier() == null
            && outline.clause(name.span().from()) != Block.Clause.SELECT
            && labelled(block, name.last().value()).stream()
                .anyMatch(output -> output.source == null);
    // H2 reads doc.name as a field of the JSON column doc.
    if (column == null || mayBeLabel || !origins.qualifies(name, column.via)) {
      return null;
    }
    return mayMeanUnlisted(name, column) ? null : column;
  }

  /**
   * Whether a name could also mean a column that we cannot list. The source labels {@code
   * upper(city)} as {@code upper}, and takes that column where the listed one is out of scope.
   */
  private boolean mayMeanUnlisted(DottedName name, TracedColumn listed) {
    Token qualifier = name.qualifier();
    return blocksAround(name).stream()
        .flatMap(block -> block.items().stream())
        .filter(item -> !isParentheses(item) && !named(item, name.last().value()).contains(listed))
        .anyMatch(
            item -> qualifier == null ? !hasSureNames(item) : goesBy(item, qualifier.value()));
  }

  private boolean hasSureNames(FromItem item) {
    List<TracedColumn> all = columnsOf(item);
    return !all.isEmpty() && all.stream().allMatch(column -> column.item != null);
  }

  /** The block's own columns that have a label. */
  List<Selected> labelled(Block block, String label) {
    List<Selected> found = new ArrayList<>();
    for (SelectItem output : block.outputs()) {
      if (!output.isStar() && origins.same(output.label(), label)) {
        found.add(new Selected(label, handedOn(block, output)));
      }
    }
    return found;
  }

  /**
   * Every column that a name might mean under any source's rules, in its block or one around it.
   */
  List<TracedColumn> meanings(DottedName name) {
    List<TracedColumn> found = new ArrayList<>();
    List<String> parts = name.values();
    for (int i = dialect.has(Trait.DOTS_INTO_VALUES) ? 0 : parts.size() - 1;
        i < parts.size();
        i++) {
      for (Block block : blocksAround(name)) {
        for (FromItem item : block.items()) {
          if (i == 0 || goesBy(item, parts.get(i - 1))) {
            found.addAll(named(item, parts.get(i)));
          }
        }
        if (i == 0) {
          labelled(block, parts.get(0)).stream()
              .map(output -> output.source)
              .filter(Objects::nonNull)
              .forEach(found::add);
        }
      }
    }
    return found;
  }

  /**
   * The columns of each item whose whole row a name might mean: {@code c.*}, {@code c} or {@code
   * c.to_json}.
   */
  List<TracedColumn> inWholeRows(DottedName name) {
    List<TracedColumn> found = new ArrayList<>();
    Token qualifier = name.qualifier();
    for (Block block : blocksAround(name)) {
      for (FromItem item : block.items()) {
        boolean whole =
            qualifier == null
                ? goesBy(item, name.last().value())
                : goesBy(item, qualifier.value()) && named(item, name.last().value()).isEmpty();
        if (whole && (name.isStar() || dialect.has(Trait.WHOLE_ROWS))) {
          found.addAll(columnsOf(item));
        }
      }
    }
    return found;
  }

  private boolean goesBy(FromItem item, String qualifier) {
    Token exposed = item.exposedName();
    return exposed != null && origins.same(exposed.value(), qualifier);
  }

  private List<Block> blocksAround(DottedName name) {
    List<Block> around = new ArrayList<>();
    for (Block block = outline.owner(name.span().from()); block != null; block = block.parent()) {
      around.add(block);
      if (block.role() == Block.Role.TABLE) {
        // A subquery in FROM does not see its neighbours, unless it is lateral.
        return around;
      }
    }
    return around.isEmpty() ? outline.blocks() : around;
  }
}

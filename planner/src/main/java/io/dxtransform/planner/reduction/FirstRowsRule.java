package io.dxtransform.planner.reduction;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.plan.reduction.FirstRows;
import io.dxtransform.plan.reduction.SortKey;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Origin;
import io.dxtransform.syntax.Paging;
import io.dxtransform.syntax.SelectItem;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds that a query uses only a table's first rows. With a step on {@code email}:
 *
 * <pre>
 * SELECT upper(email) FROM t ORDER BY id LIMIT 10      fetches ... ORDER BY id LIMIT 10
 * SELECT id FROM t ORDER BY email LIMIT 10             fetches all, and stages about ten
 * </pre>
 */
final class FirstRowsRule {
  private static final Pattern DIRECTION = Pattern.compile("( ASC| DESC)?( NULLS (FIRST|LAST))?");

  private final PlanningContext planning;
  private final Tokens tokens;
  private final TableQuery query;
  private final StageColumns columns;
  private final List<Origin> sorted = new ArrayList<>();
  private final List<String> directions = new ArrayList<>();

  FirstRowsRule(PlanningContext planning, TableQuery query, StageColumns columns) {
    this.planning = planning;
    this.tokens = planning.tokens();
    this.query = query;
    this.columns = columns;
  }

  /**
   * Null if the query may use any row.
   *
   * @param fetch the table's query up to its ORDER BY; null if another plan gives the rows
   * @param goesToClient whether the statement's rows are the client's
   */
  @Nullable FirstRows plan(FromItem table, @Nullable Sql fetch, boolean goesToClient)
      throws SQLException {
    Block block = query.block;
    Paging paging = Paging.of(tokens, block.span(Block.Clause.PAGING), planning.dialect());
    boolean takesMaxRows = goesToClient && query.isWholeStatement();
    if (paging == null
        || !(paging.hasLimit() || takesMaxRows)
        || !block.hasOnly(Block.Clause.ORDER_BY, Block.Clause.PAGING)
        || !query.aggregates.isEmpty()
        || !query.hasSimpleWhere()
        || !tokens.split(block.span(Block.Clause.ORDER_BY), ",").stream().allMatch(this::addKey)) {
      return null;
    } else if (fetch != null && sorted.stream().noneMatch(Origin::isChanged)) {
      String orderBy = orderBy(table);
      return new FirstRows(
          paging,
          takesMaxRows,
          Collections.emptyList(),
          orderBy,
          new Sql().add(fetch).add(orderBy));
    }
    List<SortKey> keys = new ArrayList<>();
    for (Origin origin : sorted) {
      int column = columns.index(origin);
      if (column < 0) {
        return null;
      }
      keys.add(sortKey(column, directions.get(keys.size())));
    }
    return new FirstRows(paging, takesMaxRows, keys, "", fetch);
  }

  private String orderBy(FromItem table) {
    Dialect dialect = planning.dialect();
    String alias = PlanningContext.alias(table);
    String qualifier = alias.isEmpty() ? dialect.quote(columns.table().name().name()) : alias;
    StringJoiner keys = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
    for (int i = 0; i < sorted.size(); i++) {
      keys.add(qualifier + "." + dialect.quote(sorted.get(i).fieldName()) + directions.get(i));
    }
    return keys.toString();
  }

  private SortKey sortKey(int column, String direction) throws SQLException {
    boolean descending = direction.contains("DESC");
    Boolean nullIsLeast = columns.rewriting().nullIsLeast();
    Boolean nullsFirst = nullIsLeast == null ? null : nullIsLeast != descending;
    if (direction.contains("NULLS")) {
      nullsFirst = direction.endsWith("FIRST");
    }
    return new SortKey(column, columns.order(column), descending, nullsFirst);
  }

  private boolean addKey(Span key) {
    DottedName name = DottedName.column(tokens, key.from());
    Origin origin = name == null ? numbered(tokens.get(key.from())) : named(name);
    int end = name == null ? key.from() + 1 : name.span().to();
    String direction =
        tokens.slice(Math.min(end, key.to()), key.to()).stream()
            .map(token -> " " + token.keyword())
            .collect(Collectors.joining());
    if (origin == null || origin.isComputed() || !DIRECTION.matcher(direction).matches()) {
      return false;
    }
    sorted.add(origin);
    directions.add(direction);
    return true;
  }

  private @Nullable Origin numbered(Token token) {
    int position = 0;
    for (SelectItem output : query.block.outputs()) {
      List<Origin> selected = planning.origins().selected(query.via, output);
      if (selected == null && output.isStar()) {
        return null;
      }
      for (Origin origin : selected != null ? selected : Collections.<Origin>singletonList(null)) {
        if (String.valueOf(++position).equals(token.text())) {
          return origin;
        }
      }
    }
    return null;
  }

  /** A bare name means a column of the result before one of the table. */
  private @Nullable Origin named(DottedName name) {
    Origin found = null;
    for (SelectItem output : query.block.outputs()) {
      if (name.qualifier() != null || !mayHaveLabel(output, name.last().value())) {
        continue;
      }
      DottedName column = output.isStar() ? name : output.name();
      Origin origin = column == null ? null : planning.origins().in(query.via, column);
      if (origin == null || (found != null && found.field() != origin.field())) {
        return null;
      }
      found = origin;
    }
    return found != null ? found : planning.origins().in(query.via, name);
  }

  /** PostgreSQL labels {@code id::text} as id, and a call with its function's name. */
  private boolean mayHaveLabel(SelectItem output, String label) {
    Span span = output.span();
    if (output.isStar()) {
      return planning.origins().columns(query.via).orElse(Collections.emptyList()).stream()
          .anyMatch(origin -> planning.origins().same(origin.name(), label));
    } else if (!output.label().isEmpty()) {
      return planning.origins().same(output.label(), label);
    }
    Token first = tokens.get(span.from());
    boolean call =
        first.isName() && !first.is("CAST") && tokens.partner(span.from() + 1) == span.to() - 1;
    return tokens.slice(span.from(), call && span.size() > 2 ? span.from() + 1 : span.to()).stream()
        .anyMatch(token -> planning.origins().same(token.value(), label));
  }
}

package io.dxtransform.planner.stream;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.Origin;
import io.dxtransform.syntax.SelectItem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The select list and ORDER BY of a single-table query, in terms of its table. */
final class Projection {
  private static final Pattern DIRECTION = Pattern.compile("( ASC| DESC)?( NULLS (FIRST|LAST))?");

  final List<String> expressions = new ArrayList<>();

  /** For each column, its field; null for a constant. */
  final List<@Nullable Origin> origins = new ArrayList<>();

  String orderBy = "";
  private final Set<String> constantNames = new HashSet<>();
  private final PlanningContext planning;
  private final Dialect dialect;
  private final Tokens tokens;
  private final SingleTableQuery query;

  private Projection(PlanningContext planning, SingleTableQuery query) {
    this.planning = planning;
    this.dialect = planning.dialect();
    this.tokens = planning.tokens();
    this.query = query;
  }

  /** Null unless the list is columns and constants, and the order is by unchanged columns. */
  static @Nullable Projection of(PlanningContext planning, SingleTableQuery query) {
    Projection projection = new Projection(planning, query);
    return query.top.outputs().stream().allMatch(projection::add) && projection.order()
        ? projection
        : null;
  }

  private boolean add(SelectItem output) {
    Token alias = output.alias();
    List<Origin> selected = planning.origins().selected(query.via, output);
    if (selected == null) {
      expressions.add(tokens.text(output.span()));
      origins.add(null);
      constantNames.add(alias == null ? "" : dialect.columnKey(alias.value()));
      return planning.conditions().isConstant(output.expression())
          && tokens.slice(output.span()).stream().allMatch(token -> token.slot() == 0);
    }
    DottedName typed = output.isColumn() && dialect.has(Trait.TYPED_LABELS) ? output.name() : null;
    for (Origin origin : selected) {
      String label =
          alias != null
              ? alias.text()
              : dialect.quote(typed == null ? origin.name() : typed.last().value());
      String column =
          query.table.isStored(origin.field()) ? dialect.quote(origin.fieldName()) : "NULL";
      expressions.add(column.equals(label) ? column : column + " AS " + label);
      origins.add(origin);
    }
    return selected.stream().noneMatch(Origin::isComputed);
  }

  private boolean order() {
    StringJoiner keys = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
    for (Span key : tokens.split(query.top.span(Block.Clause.ORDER_BY), ",")) {
      DottedName column = DottedName.column(tokens, key.from());
      Origin origin = column == null ? numbered(tokens.get(key.from())) : named(column);
      int end = column == null ? key.from() + 1 : column.span().to();
      String direction =
          tokens.slice(Math.min(end, key.to()), key.to()).stream()
              .map(token -> " " + token.keyword())
              .collect(Collectors.joining());
      if (origin == null || origin.isChanged() || !DIRECTION.matcher(direction).matches()) {
        return false;
      }
      String alias = PlanningContext.alias(query.base);
      keys.add(
          (alias.isEmpty() ? dialect.quote(query.table.name().name()) : alias)
              + "."
              + dialect.quote(origin.fieldName())
              + direction);
    }
    orderBy = keys.toString();
    return orderBy.isEmpty() != query.top.has(Block.Clause.ORDER_BY);
  }

  private @Nullable Origin numbered(Token token) {
    int position =
        token.type() == Token.Type.NUMBER && token.text().matches("\\d{1,5}")
            ? Integer.parseInt(token.text())
            : 0;
    return position >= 1 && position <= origins.size() ? origins.get(position - 1) : null;
  }

  /** A bare name means a column of the result before one of the table. */
  private @Nullable Origin named(DottedName column) {
    String name = column.last().value();
    Origin found = null;
    for (Origin origin : origins) {
      if (origin != null
          && column.qualifier() == null
          && planning.origins().same(origin.name(), name)) {
        if (found != null && found.field() != origin.field()) {
          return null;
        }
        found = origin;
      }
    }
    if (constantNames.contains(dialect.columnKey(name))) {
      return null;
    }
    return found != null ? found : planning.origins().in(query.via, column);
  }
}

package io.dxtransform.syntax;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Token;
import io.dxtransform.table.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows column names to tables, through subqueries that only select and filter. */
public final class Origins {
  /** A recursive WITH query leads back to itself. */
  private static final int DEEPEST_KIND = 20;

  private final Dialect dialect;
  private final Map<FromItem, Optional<List<Origin>>> known = new HashMap<>();

  public Origins(Dialect dialect) {
    this.dialect = dialect;
  }

  /** The nearest item that a column's qualifier names, or null. */
  public @Nullable FromItem named(@Nullable Block from, DottedName column) {
    for (Block block = from; block != null; block = block.parent()) {
      for (FromItem item : block.items()) {
        if (qualifies(column, item)) {
          return item;
        }
      }
    }
    return null;
  }

  /** Whether a column has no qualifier, or one that names the item. */
  public boolean qualifies(DottedName column, FromItem item) {
    List<Token> parts = column.parts();
    Token exposed = item.exposedName();
    SourceTable table = item.table();
    if (parts.size() == 1) {
      return true;
    } else if (exposed == null
        || !sameTable(exposed.value(), parts.get(parts.size() - 2).value(), item)) {
      return false;
    }
    return parts.size() == 2
        || ((item.alias() == null || dialect.has(Trait.SCHEMA_BEFORE_ALIAS))
            && table != null
            && same(table.name().schema(), parts.get(parts.size() - 3).value()));
  }

  /** On MySQL two aliases of one statement may differ in case alone. */
  private boolean sameTable(String exposed, String written, FromItem item) {
    return exposed.equals(written)
        || (same(exposed, written)
            && item.block().items().size() == 1
            && item.block().role() != Block.Role.NESTED);
  }

  public boolean same(String left, String right) {
    return dialect.columnKey(left).equals(dialect.columnKey(right));
  }

  /** Where a column comes from, if one item of the block plainly has it. */
  public @Nullable Origin in(Block block, DottedName column) {
    for (FromItem item : block.items()) {
      Origin origin = in(item, column);
      if (origin != null) {
        return origin;
      }
    }
    return null;
  }

  /** The kind of a column that is some table's own, through any subqueries; else null. */
  @Nullable Kind kind(Block block, DottedName column) {
    return kind(block, column, column.last().value(), 0);
  }

  /** The qualified name, which may be a star, says in which items to look for the name. */
  private @Nullable Kind kind(Block block, @Nullable DottedName qualified, String name, int depth) {
    for (FromItem item : block.items()) {
      if (qualified != null && !qualifies(qualified, item)) {
        continue;
      }
      SourceTable table = item.table();
      Block query = item.query != null ? item.query : item.cteQuery;
      if (block.hidesNames() || !item.aliasColumns().isEmpty() || depth > DEEPEST_KIND) {
        return null;
      } else if (table != null && table.position(name) >= 0) {
        return table.fields().get(table.position(name)).type().kind();
      }
      for (SelectItem output :
          query == null || query.isPositional()
              ? Collections.<SelectItem>emptyList()
              : query.outputs()) {
        DottedName inner = output.name();
        Token label = output.alias() != null ? output.alias() : inner == null ? null : inner.last();
        Block from = Objects.requireNonNull(query);
        if (output.isStar() && from.outputs().size() == 1 && block.items().size() == 1) {
          return kind(from, inner, name, depth + 1);
        } else if (label != null && same(label.value(), name)) {
          return inner == null ? null : kind(from, inner, inner.last().value(), depth + 1);
        }
      }
    }
    Origin origin = qualified == null || qualified.isStar() ? null : in(block, qualified);
    Block outer = block.parent();
    boolean correlated =
        depth == 0
            && outer != null
            && qualified != null
            && qualified.qualifier() != null
            && block.items().stream().noneMatch(item -> qualifies(qualified, item));
    return origin != null
        ? origin.kind()
        : correlated ? kind(Objects.requireNonNull(outer), qualified, name, 0) : null;
  }

  /** Where a column comes from, if this item plainly has it. */
  public @Nullable Origin in(FromItem item, DottedName column) {
    if (!qualifies(column, item) || item.block().hidesNames() || !item.aliasColumns().isEmpty()) {
      return null;
    }
    SourceTable table = item.table();
    if (table != null) {
      int field = table.position(column.last().value());
      return field < 0 ? null : new Origin(table.fields().get(field).name(), item, table, field);
    }
    Origin found = null;
    for (Origin origin : columns(item).orElse(Collections.emptyList())) {
      if (same(origin.name(), column.last().value())) {
        if (found != null) {
          return null;
        }
        found = origin;
      }
    }
    return found;
  }

  /** An item's columns, if it is a table or hands on rows and columns of one as they are. */
  public Optional<List<Origin>> columns(FromItem item) {
    Optional<List<Origin>> columns = known.get(item);
    if (columns == null) {
      columns = Optional.ofNullable(item.aliasColumns().isEmpty() ? list(item) : null);
      known.put(item, columns);
    }
    return columns;
  }

  private @Nullable List<Origin> list(FromItem item) {
    SourceTable table = item.table();
    Block query = item.query();
    List<Origin> columns = new ArrayList<>();
    if (table != null) {
      table.visible().stream()
          .forEach(i -> columns.add(new Origin(table.fields().get(i).name(), item, table, i)));
      return columns;
    } else if (query == null
        || query.items().size() != 1
        || !query.hasOnly(Block.Clause.ORDER_BY)) {
      return null;
    }
    for (SelectItem output : query.outputs()) {
      List<Origin> selected = selected(query.items().get(0), output);
      if (selected == null) {
        return null;
      }
      columns.addAll(selected);
    }
    return columns;
  }

  /** The columns of an item that a select item hands on, or null if it does anything else. */
  public @Nullable List<Origin> selected(FromItem item, SelectItem output) {
    DottedName name = output.name();
    if (output.isPlainStar()) {
      return name == null || qualifies(name, item) ? columns(item).orElse(null) : null;
    }
    Origin origin = name == null || output.isStar() ? null : in(item, name);
    Token alias = output.alias();
    return origin == null
        ? null
        : Collections.singletonList(alias == null ? origin : origin.renamed(alias.value()));
  }
}

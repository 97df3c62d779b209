package io.dxtransform.coverage;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.protection.ProtectedCatalog;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Origins;
import io.dxtransform.syntax.Outline;
import io.dxtransform.syntax.SelectItem;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Follows a view's columns to those of the tables and views in its definition. Whatever it is not
 * sure of, such as a set operation or a subquery in the select list, stays untraced.
 *
 * <pre>
 * SELECT c.phone,                 a copy of customers.phone
 *        upper(c.name) || c.city, computed from customers.name and customers.city
 *        row_to_json(c)           untraced
 * FROM customers c
 * </pre>
 */
final class ViewLineage {
  /** Where one column of a query comes from. */
  static final class Lineage {
    static final Lineage UNTRACED = new Lineage(false, Collections.emptySet());

    final boolean isCopy;
    final Set<QualifiedColumn> inputs;

    private Lineage(boolean isCopy, Set<QualifiedColumn> inputs) {
      this.isCopy = isCopy;
      this.inputs = inputs;
    }
  }

  private final Outline outline;
  private final Origins names;

  /** One of these can return values that are not among its arguments. */
  private final Set<String> userFunctions;

  private final Map<Block, List<Lineage>> traced = new HashMap<>();
  private final List<Lineage> columns;

  ViewLineage(ProtectedCatalog catalog, SourceTable view, Set<String> userFunctions)
      throws SQLException {
    this.userFunctions = userFunctions;
    Dialect dialect = catalog.dialect();
    outline = Outline.of(new Tokens(Lexer.read(view.relation().detail(), dialect)), dialect);
    names = new Origins(dialect);
    for (FromItem item : outline.items()) {
      DottedName name = item.name();
      if (name != null && item.cte() == null) {
        List<String> parts = new ArrayList<>(name.values());
        if (parts.size() == 1 && !dialect.has(Trait.SEARCH_PATH)) {
          parts.add(0, view.name().schema());
        }
        SourceTable table = catalog.find(parts);
        if (table != null) {
          item.resolveTo(table);
        }
      }
    }
    List<Block> top =
        outline.blocks().stream()
            .filter(block -> block.role() == Block.Role.TOP)
            .collect(Collectors.toList());
    int width = view.relation().table().fields().size();
    columns =
        top.size() == 1 && isTraceable(top.get(0)) && top.get(0).outputs().size() == width
            ? outputs(top.get(0))
            : Collections.nCopies(width, Lineage.UNTRACED);
  }

  Lineage of(int field) {
    return columns.get(field);
  }

  /** The names of all that the definition reads. */
  Set<String> tables() {
    Set<String> tables = new LinkedHashSet<>();
    for (FromItem item : outline.items()) {
      SourceTable table = item.table();
      if (table != null) {
        tables.add(table.name().toString());
      }
    }
    return tables;
  }

  /** Databases store a view with its stars spelled out, so none needs following. */
  private static boolean isTraceable(Block block) {
    return !block.isPositional()
        && !block.hidesNames()
        && !block.outputs().isEmpty()
        && block.outputs().stream().noneMatch(SelectItem::isStar);
  }

  private List<Lineage> outputs(Block block) {
    if (!traced.containsKey(block)) {
      // A WITH query that leads back to itself finds this.
      traced.put(block, Collections.nCopies(block.outputs().size(), Lineage.UNTRACED));
      List<Lineage> outputs = new ArrayList<>();
      for (SelectItem output : block.outputs()) {
        DottedName name = output.name();
        Lineage lineage = name == null ? computed(block, output.expression()) : column(block, name);
        outputs.add(lineage == null ? Lineage.UNTRACED : lineage);
      }
      traced.put(block, outputs);
    }
    return traced.getOrDefault(block, Collections.emptyList());
  }

  private Lineage computed(Block block, Span expression) {
    Tokens tokens = outline.tokens();
    Set<QualifiedColumn> inputs = new LinkedHashSet<>();
    for (int at = expression.from(); at < expression.to(); at++) {
      Block owner = outline.owner(at);
      DottedName name = DottedName.at(tokens, at);
      if (owner != null && owner != block) {
        return Lineage.UNTRACED;
      } else if (name == null) {
        continue;
      }
      boolean isType = tokens.get(at - 1).is("::");
      at = name.span().to() - 1;
      boolean isCall = tokens.get(at + 1).is("(");
      Lineage input = isType || isCall ? null : column(block, name);
      if (input == Lineage.UNTRACED || (isCall && userFunctions.contains(name.last().value()))) {
        return Lineage.UNTRACED;
      } else if (input != null) {
        inputs.addAll(input.inputs);
      }
    }
    return new Lineage(false, inputs);
  }

  /** Null if the name is no column and no row, but a keyword or a type. */
  private @Nullable Lineage column(Block block, DottedName name) {
    List<Lineage> found = new ArrayList<>();
    boolean mayBeRow = name.qualifier() != null;
    for (FromItem item : block.items()) {
      Token exposed = item.exposedName();
      mayBeRow |= exposed != null && names.same(exposed.value(), name.last().value());
      // The parentheses around a join are an item with no span, and add no column.
      if (!item.span().isEmpty() && names.qualifies(name, item)) {
        addMatches(item, name.last().value(), found);
      }
    }
    if (found.isEmpty()) {
      // A lateral subquery can also name what is outside it.
      return mayBeRow || block.role() == Block.Role.NESTED ? Lineage.UNTRACED : null;
    }
    return found.size() == 1 ? found.get(0) : Lineage.UNTRACED;
  }

  private void addMatches(FromItem item, String column, List<Lineage> found) {
    SourceTable table = item.table();
    Block query = item.query() != null ? item.query() : item.cteQuery();
    if (!item.aliasColumns().isEmpty()) {
      found.add(Lineage.UNTRACED);
    } else if (table != null) {
      table.fields().stream()
          .filter(field -> names.same(field.name(), column))
          .map(field -> Collections.singleton(new QualifiedColumn(table.name(), field.name())))
          .forEach(input -> found.add(new Lineage(true, input)));
    } else if (query == null || !isTraceable(query)) {
      found.add(Lineage.UNTRACED);
    } else {
      for (int i = 0; i < query.outputs().size(); i++) {
        SelectItem output = query.outputs().get(i);
        DottedName name = output.name();
        Token label = output.alias() != null ? output.alias() : name == null ? null : name.last();
        if (label == null) {
          // The database chose its label.
          found.add(Lineage.UNTRACED);
        } else if (names.same(label.value(), column)) {
          found.add(outputs(query).get(i));
        }
      }
    }
  }
}

package io.dxtransform.syntax;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Tokens;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The names that an item's columns surely have. It may have more. */
public final class ColumnNames {
  private final Tokens tokens;
  private final Origins origins;
  private final Map<FromItem, List<String>> known = new HashMap<>();

  public ColumnNames(Tokens tokens, Origins origins) {
    this.tokens = tokens;
    this.origins = origins;
  }

  public boolean has(FromItem item, String name) {
    return of(item).stream().anyMatch(column -> origins.same(column, name));
  }

  /** Whether a query lies behind an item, and not a table, a function or a list of values. */
  public boolean isQuery(FromItem item) {
    return item.namingBlock != null;
  }

  /** Whether a select list surely has a column of this name. */
  public boolean selects(Block block, String name) {
    return labels(block).stream().anyMatch(label -> origins.same(label, name));
  }

  private List<String> of(FromItem item) {
    List<String> names = known.get(item);
    if (names == null) {
      // A recursive WITH query leads back to itself.
      known.put(item, Collections.emptyList());
      names = renamed(renamed(own(item), item.cteColumns), item.aliasColumns());
      known.put(item, names);
    }
    return names;
  }

  private List<String> own(FromItem item) {
    SourceTable table = item.table();
    if (table != null) {
      return table.visible().stream()
          .mapToObj(field -> table.fields().get(field).name())
          .collect(Collectors.toList());
    }
    return item.namingBlock == null ? Collections.emptyList() : labels(item.namingBlock);
  }

  /** A column whose name we cannot tell has an empty one. */
  private List<String> labels(Block block) {
    List<String> labels = new ArrayList<>();
    for (SelectItem output : block.outputs()) {
      DottedName name = output.name();

      if (output.isStar()) {
        block.items().stream()
            .filter(item -> name == null || origins.qualifies(name, item))
            .flatMap(item -> of(item).stream())
            .distinct()
            .forEach(labels::add);
      } else {
        labels.add(output.label());
      }
    }
    return labels;
  }

  /** A list in parentheses renames the first columns. */
  private List<String> renamed(List<String> names, Span list) {
    if (list.size() < 3) {
      return names;
    }
    List<String> all = new ArrayList<>();
    tokens
        .split(new Span(list.from() + 1, list.to() - 1), ",")
        .forEach(part -> all.add(tokens.get(part.from()).value()));
    all.addAll(names.subList(Math.min(all.size(), names.size()), names.size()));
    return all;
  }
}

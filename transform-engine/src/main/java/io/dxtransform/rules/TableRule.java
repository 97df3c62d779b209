package io.dxtransform.rules;

import io.dxtransform.chain.ChainBuilder;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.rules.json.Suggestions;
import io.dxtransform.step.StepContext;
import io.dxtransform.step.TableLayout;
import io.dxtransform.table.Field;
import io.dxtransform.table.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One entry of {@code tables}. */
public final class TableRule {
  private final String key;
  private final NamePattern pattern;
  private final RulesNode place;
  private final Predicate<Set<String>> mayBeAbsent;
  private final Function<TableLayout, @Nullable List<Integer>> columns;
  private final StepList steps;

  /** The columns are those in which indexes count, or null for the table's own order. */
  TableRule(
      String key,
      RulesNode place,
      Predicate<Set<String>> mayBeAbsent,
      Function<TableLayout, @Nullable List<Integer>> columns,
      StepList steps) {
    this.key = key;
    this.place = place;
    this.mayBeAbsent = mayBeAbsent;
    this.columns = columns;
    this.steps = steps;
    pattern = new NamePattern(key);
  }

  static TableRule of(RulesNode entry, StepContext context) {
    entry.only("transformer", "columns", "optional");
    List<RulesNode> listed = entry.items("columns");
    listed.forEach(RulesNode::text);
    boolean optional = entry.flag("optional", false);
    return new TableRule(
        entry.expandedKey(),
        entry,
        matched -> optional,
        layout -> entry.has("columns") ? positions(listed, layout) : null,
        new StepList(null, entry.get("transformer").items(), context));
  }

  private static List<Integer> positions(List<RulesNode> names, TableLayout layout) {
    List<Integer> positions = new ArrayList<>();
    for (RulesNode name : names) {
      positions.add(layout.fieldNamed(name.text(), name));
    }
    return positions;
  }

  StepList steps() {
    return steps;
  }

  /** Adds the steps to a chain. The matched table is the layout's own, or an ancestor of it. */
  void bind(Table matched, TableLayout layout, ChainBuilder chain) {
    List<Integer> order = columns.apply(layout);
    layout.setOrder(order == null ? naturalOrder(matched, layout) : order);
    Map<String, String> indexesBefore = layout.indexed();
    steps.addTo(chain);
    if (order == null && layout.table().isPartial() && !layout.indexed().equals(indexesBefore)) {
      throw place.error(
          "this login cannot see all the columns of "
              + layout.table()
              + ", so an index could fall on the wrong one. Name each step's column, or list the entry's \"columns\"");
    }
  }

  private List<Integer> naturalOrder(Table matched, TableLayout layout) {
    List<Integer> order = new ArrayList<>();
    boolean own = matched.equals(layout.table());
    for (Field field : matched.fields()) {
      order.add(own ? order.size() : layout.fieldNamed(field.name(), place));
    }
    int width = layout.fields().size();
    for (int added = layout.table().fields().size(); added < width; added++) {
      order.add(added);
    }
    return order;
  }

  /** The key as the file spells it. */
  public String key() {
    return key;
  }

  /**
   * Whether the key names a table.
   *
   * @param schemas the table's schema, and the name of each source that stands for that schema
   */
  public boolean matches(Collection<String> schemas, String table) {
    return pattern.matches(schemas, table);
  }

  /** Whether this key may match no table, given the keys that do match one. */
  public boolean mayBeAbsent(Set<String> matchedKeys) {
    return mayBeAbsent.test(matchedKeys);
  }

  /** The connect error for a key that matches none of these {@code schema.table} names. */
  public SQLException matchesNone(Collection<String> tables) {
    List<String> names = new ArrayList<>();
    for (String table : tables) {
      names.add(key.contains(".") ? table : table.substring(table.indexOf('.') + 1));
    }
    String hint =
        place.path().startsWith("job.") ? "" : ". If it may be absent, add \"optional\": true";
    return place
        .error("\"" + key + "\" matches no table" + Suggestions.suggest(key, names) + hint)
        .toSqlException();
  }
}

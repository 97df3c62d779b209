package io.dxtransform.rules;

import io.dxtransform.chain.ChainBuilder;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.rules.json.Suggestions;
import io.dxtransform.step.TableLayout;
import io.dxtransform.table.Field;
import io.dxtransform.table.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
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

  /** Null if the entry has no {@code show}. */
  private final @Nullable List<ColumnPattern> show;

  private final boolean optional;

  /** The names and patterns that must match a column of some table. */
  private final List<ColumnPattern> required = new ArrayList<>();

  private final Set<String> addedColumns;

  /** A table of a job. The columns are those in which indexes count, or null for all of them. */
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
    show = null;
    optional = false;
    addedColumns = Collections.emptySet();
    // Without a wildcard, binding checks the names, and knows those that scripts add unasked.
    if (hasWildcard()) {
      required.addAll(steps.columns());
    }
  }

  TableRule(RulesNode entry, boolean denyByDefault, Resolution context) {
    place = entry.only("transformer", "columns", "optional", "except", "show");
    key = entry.expandedKey();
    pattern = new NamePattern(key);
    List<RulesNode> listed = entry.items("columns");
    listed.forEach(RulesNode::text);
    columns = layout -> entry.has("columns") ? positions(listed, layout) : null;
    optional = entry.flag("optional", false);
    mayBeAbsent = matched -> optional;
    show = entry.has("show") ? ColumnPattern.of(entry.items("show")) : null;
    List<RulesNode> items =
        show == null ? entry.get("transformer").items() : entry.items("transformer");
    steps = new StepList(null, items, context.lifts(entry), denyByDefault, context);
    addedColumns = context.addedColumns;
    if (!optional) {
      required.addAll(steps.columns());
      required.addAll(show == null ? Collections.emptyList() : show);
    }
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

  /**
   * Adds the steps to a chain. The matched table is the layout's own, or an ancestor of it.
   *
   * @return the fields that the entry shows or masks
   */
  BitSet bind(Table matched, TableLayout layout, ChainBuilder chain) {
    List<Integer> order = columns.apply(layout);
    layout.setOrder(order == null ? naturalOrder(matched, layout) : order);
    Map<String, String> indexesBefore = layout.indexed();
    BitSet covered = steps.addTo(chain, layout, optional || hasWildcard());
    if (show != null) {
      show.forEach(column -> covered.or(column.in(layout)));
    }
    if (order == null && layout.table().isPartial() && !layout.indexed().equals(indexesBefore)) {
      throw place.error(
          "this login cannot see all the columns of "
              + layout.table()
              + ", so an index could fall on the wrong one. Name each step's column, or list the entry's \"columns\"");
    }
    return covered;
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

  /** Whether the key has a {@code *}, so that it may match thousands of tables. */
  public boolean hasWildcard() {
    return key.contains("*");
  }

  /** Whether any step is left for this user, in any table. {@link Chain#isEmpty} is exact. */
  public boolean hasSteps() {
    return !steps.isEmpty();
  }

  /** Whether {@code show} holds {@code *}, and so covers the columns that are added later too. */
  public boolean showsEveryColumn() {
    return show != null && show.stream().anyMatch(column -> column.text.equals("*"));
  }

  boolean hasShow() {
    return show != null;
  }

  /**
   * A test for the names that {@link #checkColumns} would miss among these; null if it misses none.
   */
  public @Nullable Predicate<String> missingColumns(Collection<String> names) {
    List<ColumnPattern> missing = missing(names);
    return missing.isEmpty()
        ? null
        : name -> missing.stream().anyMatch(column -> column.matches(name));
  }

  private List<ColumnPattern> missing(Collection<String> names) {
    List<ColumnPattern> missing = new ArrayList<>(required);
    missing.removeIf(
        column ->
            column.text.equals("*")
                || names.stream().anyMatch(column::matches)
                || addedColumns.stream().anyMatch(column::matches));
    return missing;
  }

  /**
   * Fails if a name or pattern of a step, lifted or not, or of {@code show} matches no column. It
   * binds nothing, so a connect can afford it for any number of tables.
   *
   * @param names the columns of all the tables and views that the key matches, in all sources
   */
  public void checkColumns(Collection<String> names) throws SQLException {
    for (ColumnPattern column : missing(names)) {
      throw column
          .place
          .error(
              String.format(
                  "unknown column \"%s\" in %s%s",
                  column.text,
                  hasWildcard() ? "any table that \"" + key + "\" matches" : key,
                  Suggestions.suggest(column.text.replace("*", ""), names)))
          .toSqlException();
    }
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

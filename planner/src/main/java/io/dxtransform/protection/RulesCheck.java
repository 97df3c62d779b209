package io.dxtransform.protection;

import io.dxtransform.catalog.Name;
import io.dxtransform.copy.SourceCondition;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.error.SqlState;
import io.dxtransform.rules.Rules;
import io.dxtransform.rules.TableRule;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The check at connect that each entry of the rules fits the tables it matches, and that its key
 * and its columns match something. A key with a wildcard may match thousands of tables, so only its
 * first ones are bound now, and the others when a statement reads them.
 */
public final class RulesCheck {
  private static final int BOUND_AT_CONNECT = 32;
  private static final int LARGE_CATALOG = 500;

  /**
   * Tables of a large catalog that were enough to pass the check. A later connect tries them first.
   */
  private static final Map<Rules, List<Name>> ENOUGH =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final Rules rules;
  private final Map<ProtectedCatalog, List<Name>> names;
  private final Set<Name> used = new LinkedHashSet<>();

  private RulesCheck(Rules rules, Map<ProtectedCatalog, List<Name>> names) {
    this.rules = rules;
    this.names = names;
  }

  public static void run(Rules rules, Collection<ProtectedCatalog> sources) throws SQLException {
    List<Name> enough = ENOUGH.get(rules);
    Map<ProtectedCatalog, List<Name>> names = new LinkedHashMap<>();
    if (enough != null) {
      sources.forEach(source -> names.put(source, enough));
      try {
        new RulesCheck(rules, names).check();
        return;
      } catch (SQLException e) {
        if (!SqlState.CANNOT_CONNECT.isStateOf(e)) {
          throw e;
        }
        ENOUGH.remove(rules);
      }
    }
    for (ProtectedCatalog source : sources) {
      names.put(source, source.raw().names());
    }
    RulesCheck whole = new RulesCheck(rules, names);
    whole.check();
    if (names.values().stream().mapToInt(List::size).sum() > LARGE_CATALOG) {
      ENOUGH.put(rules, new ArrayList<>(whole.used));
    }
  }

  private void check() throws SQLException {
    Map<ProtectedCatalog, List<SourceTable>> bound = new HashMap<>();
    for (ProtectedCatalog source : names.keySet()) {
      bound.put(source, bindFirstMatches(source));
    }
    Set<String> matchedKeys = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    List<TableRule> unmatched = new ArrayList<>();
    for (TableRule rule : rules.tables()) {
      List<SourceTable> tables = new ArrayList<>();
      bound.forEach(
          (source, all) ->
              all.stream()
                  .filter(table -> source.matches(rule, table.name()))
                  .forEach(tables::add));
      if (tables.isEmpty()) {
        unmatched.add(rule);
      } else {
        matchedKeys.add(rule.key());
        checkColumns(rule, tables);
      }
    }
    for (TableRule rule : unmatched) {
      if (!rule.mayBeAbsent(matchedKeys)) {
        throw rule.matchesNone(
            names.values().stream()
                .flatMap(List::stream)
                .map(Name::toString)
                .collect(Collectors.toList()));
      }
    }
  }

  private List<Name> matches(ProtectedCatalog source, TableRule rule) {
    return Objects.requireNonNull(names.get(source)).stream()
        .filter(name -> source.matches(rule, name))
        .collect(Collectors.toList());
  }

  private List<SourceTable> bindFirstMatches(ProtectedCatalog source) throws SQLException {
    Set<Name> first = new LinkedHashSet<>();
    for (TableRule rule : rules.tables()) {
      matches(source, rule).stream()
          .limit(rule.hasWildcard() ? BOUND_AT_CONNECT : Long.MAX_VALUE)
          .forEach(first::add);
    }
    used.addAll(first);
    List<SourceTable> tables = source.describe(new ArrayList<>(first));
    for (SourceTable table : tables) {
      checkCondition(source, table);
    }
    return tables;
  }

  /**
   * Looks in the other tables that the key matches only for the columns that the bound ones lack.
   */
  private void checkColumns(TableRule rule, List<SourceTable> bound) throws SQLException {
    if (bound.stream().anyMatch(table -> table.relation().table().isPartial())) {
      // A column that this login cannot see is no mistake in the rules.
      return;
    }
    Set<String> columns = new LinkedHashSet<>();
    bound.forEach(table -> table.fields().forEach(field -> columns.add(field.name())));
    for (ProtectedCatalog source : names.keySet()) {
      Predicate<String> wanted = rule.missingColumns(columns);
      if (wanted != null && rule.hasWildcard()) {
        for (Map.Entry<String, Name> column :
            source.raw().columnNames(matches(source, rule)).entrySet()) {
          columns.add(column.getKey());
          if (wanted != null && wanted.test(column.getKey())) {
            used.add(column.getValue());
            wanted = rule.missingColumns(columns);
          }
        }
      }
    }
    rule.checkColumns(columns);
  }

  /** Has the source read a {@code dx_where}. A partition's is its parent's. */
  private static void checkCondition(ProtectedCatalog source, SourceTable table)
      throws SQLException {
    if (table.hasCondition() && table.relation().ancestors().isEmpty()) {
      String sql =
          "SELECT 1 FROM "
              + source.dialect().quote(table.name())
              + " "
              + SourceCondition.ALIAS
              + " WHERE 1 = 0 AND "
              + source.condition(table).sql();
      try {
        source.raw().tryQuery(sql);
      } catch (SQLException e) {
        throw table
            .chain()
            .conditions()
            .get(0)
            .error("the source rejects the condition on " + table.name() + ": " + e.getMessage());
      }
    }
  }
}

package io.dxtransform.protection;

import io.dxtransform.catalog.Catalog;
import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Reference;
import io.dxtransform.catalog.Routine;
import io.dxtransform.chain.RowCondition;
import io.dxtransform.copy.SourceCondition;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.rules.Rules;
import io.dxtransform.rules.TableRule;
import io.dxtransform.table.Field;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A source's catalog under the rules: each name means a table with its chain. It caches answers.
 */
public final class ProtectedCatalog {
  private final Catalog raw;
  private final Dialect dialect;
  private final Rules rules;
  private final RuleBinder binder;
  private final CatalogCache cache;

  /** The aliases give, for the name of each source on this database, the schema it stands for. */
  public ProtectedCatalog(Catalog raw, Dialect dialect, Rules rules, Map<String, String> aliases) {
    this.raw = raw;
    this.dialect = dialect;
    this.rules = rules;
    this.binder = new RuleBinder(raw, dialect, rules, aliases);
    this.cache = new CatalogCache(raw, binder);
  }

  /** The catalog without the rules or the cache. */
  public Catalog raw() {
    return raw;
  }

  public Dialect dialect() {
    return dialect;
  }

  public Rules rules() {
    return rules;
  }

  /** All the {@code dx_where} conditions of a table that has some. */
  public SourceCondition condition(SourceTable table) throws SQLException {
    StringJoiner all = new StringJoiner(" AND ");
    boolean simple = true;
    for (RowCondition condition : table.chain().conditions()) {
      WhereStep step = new WhereStep(this, table, condition);
      all.add(step.sql());
      simple &= step.isSimple();
    }
    return new SourceCondition(all.toString(), simple);
  }

  /**
   * Fails unless each entry of the rules fits the tables it matches, and matches one if it must.
   */
  public static void checkRules(Rules rules, Collection<ProtectedCatalog> sources)
      throws SQLException {
    Set<TableRule> matched = new HashSet<>();
    List<String> all = new ArrayList<>();
    for (ProtectedCatalog source : sources) {
      List<Name> names = source.raw.names();
      names.forEach(name -> all.add(name.toString()));
      for (SourceTable table : source.protectedAmong(names, matched)) {
        source.checkCondition(table);
      }
    }
    Set<String> keys = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    matched.forEach(rule -> keys.add(rule.key()));
    for (TableRule rule : rules.tables()) {
      if (!matched.contains(rule) && !rule.mayBeAbsent(keys)) {
        throw rule.matchesNone(all);
      }
    }
  }

  /** Has the source read a {@code dx_where}. A partition's is its parent's. */
  private void checkCondition(SourceTable table) throws SQLException {
    if (table.hasCondition() && table.relation().ancestors().isEmpty()) {
      String sql =
          "SELECT 1 FROM "
              + dialect.quote(table.name())
              + " "
              + SourceCondition.ALIAS
              + " WHERE 1 = 0 AND "
              + condition(table).sql();
      try {
        raw.tryQuery(sql);
      } catch (SQLException e) {
        throw table
            .chain()
            .conditions()
            .get(0)
            .error("the source rejects the condition on " + table.name() + ": " + e.getMessage());
      }
    }
  }

  /** A protected view whose chain is bound to the types that its expansion gives. */
  public SourceTable withFields(SourceTable view, List<Field> fields) throws SQLException {
    return binder.apply(view.relation().withFields(fields));
  }

  /** The relations that a key of the rules names. */
  public List<SourceTable> protectedTables() throws SQLException {
    return protectedAmong(raw.names(), new HashSet<>());
  }

  private List<SourceTable> protectedAmong(List<Name> names, Set<TableRule> matched)
      throws SQLException {
    Set<Name> named = new LinkedHashSet<>();
    for (TableRule rule : rules.tables()) {
      for (Name name : names) {
        if (binder.matches(rule, name)) {
          matched.add(rule);
          named.add(name);
        }
      }
    }
    List<SourceTable> tables = describe(new ArrayList<>(named));
    tables.removeIf(table -> !table.isProtected());
    return tables;
  }

  /** Looks up many relations at once, and skips those that are gone. */
  public List<SourceTable> describe(List<Name> names) throws SQLException {
    return binder.apply(raw.describe(names));
  }

  public CatalogCache cache() {
    return cache;
  }

  /** What a name of one to three parts means to the session, or null if the catalog lacks it. */
  public @Nullable SourceTable find(List<String> parts) throws SQLException {
    return cache.find(parts);
  }

  public @Nullable SourceTable find(Name name) throws SQLException {
    return find(name.parts());
  }

  /** What each reference can mean, apart from harmless built-ins. */
  public Map<Reference, List<Routine>> routines(Set<Reference> references) throws SQLException {
    return cache.routines(references);
  }

  /** Whether a key of the rules names a relation, which this login need not be able to see. */
  public boolean protects(Name name) {
    return rules.tables().stream().anyMatch(rule -> binder.matches(rule, name));
  }

  public boolean allows(Name name) {
    return rules.allows(name.schema(), name.name());
  }
}

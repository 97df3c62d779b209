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
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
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

  /** A protected view whose chain is bound to the types that its expansion gives. */
  public SourceTable withFields(SourceTable view, List<Field> fields) throws SQLException {
    return binder.applyForStatement(view.relation().withFields(fields));
  }

  /** The relations that a key of the rules names, and that have a step. */
  public List<SourceTable> protectedTables() throws SQLException {
    List<Name> named = new ArrayList<>(raw.names());
    named.removeIf(name -> rules.tables().stream().noneMatch(rule -> matches(rule, name)));
    List<SourceTable> tables = describe(named);
    tables.removeIf(table -> !table.isProtected());
    return tables;
  }

  /** Whether an entry's key names a relation. */
  public boolean matches(TableRule rule, Name name) {
    return binder.matches(rule, name);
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

  /** Whether the rules may protect a relation, which this login need not be able to see. */
  public boolean protects(Name name) {
    return rules.denyByDefault() || rules.tables().stream().anyMatch(rule -> matches(rule, name));
  }

  /** The dialect's query for a view of counters, unless the rules say what to do with that view. */
  public @Nullable String withoutCounters(SourceTable view) {
    return view.isProtected() || allows(view.name())
        ? null
        : dialect.withoutCounters(view.relation());
  }

  public boolean allows(Name name) {
    return rules.allows(name.schema(), name.name());
  }
}

package io.dxtransform.protection;

import io.dxtransform.catalog.Catalog;
import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.chain.Chain;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.rules.Rules;
import io.dxtransform.rules.TableRule;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Outline;
import io.dxtransform.table.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides which entries of the rules apply to a source's relations, and binds them. */
final class RuleBinder {
  private final Rules rules;
  private final Dialect dialect;
  private final Map<String, String> aliases;
  private final Catalog catalog;

  /**
   * Binding compiles scripts, so a chain outlives the cached relation if the table is unchanged.
   */
  private final Map<Name, Bound> bound = new HashMap<>();

  /** The aliases give, for the name of each source on this database, the schema it stands for. */
  RuleBinder(Catalog catalog, Dialect dialect, Rules rules, Map<String, String> aliases) {
    this.catalog = catalog;
    this.rules = rules;
    this.dialect = dialect;
    this.aliases = aliases;
  }

  boolean matches(TableRule rule, Name name) {
    List<String> schemas = new ArrayList<>(Collections.singleton(name.schema()));
    aliases.forEach(
        (alias, schema) -> {
          if (schema.equalsIgnoreCase(name.schema())) {
            schemas.add(alias);
          }
        });
    return rule.matches(schemas, name.name());
  }

  /**
   * Rules that do not fit fail a connect with 08001, which a pool would take for a dead connection.
   */
  SourceTable applyForStatement(Relation relation) throws SQLException {
    try {
      return apply(Collections.singletonList(relation)).get(0);
    } catch (SQLException e) {
      boolean ofRules = e.getClass() == SQLException.class && SqlState.CANNOT_CONNECT.isStateOf(e);
      throw ofRules
          ? SqlState.REFUSED.error(
              "dxtransform refused to read "
                  + relation.name()
                  + ", which the rules do not fit. "
                  + e.getMessage())
          : e;
    }
  }

  /** Reads the ancestors that the rules name in one go, however many partitions there are. */
  synchronized List<SourceTable> apply(List<Relation> relations) throws SQLException {
    List<Name> named =
        relations.stream()
            .flatMap(relation -> relation.ancestors().stream())
            .distinct()
            .filter(ancestor -> rules.tables().stream().anyMatch(rule -> matches(rule, ancestor)))
            .collect(Collectors.toList());
    Map<Name, Relation> ancestors = new HashMap<>();
    if (!named.isEmpty()) {
      catalog.describe(named).forEach(found -> ancestors.put(found.name(), found));
    }
    List<SourceTable> tables = new ArrayList<>();
    for (Relation relation : relations) {
      tables.add(apply(relation, ancestors));
    }
    return tables;
  }

  private SourceTable apply(Relation relation, Map<Name, Relation> ancestors) throws SQLException {
    if (relation.isSystem()) {
      return new SourceTable(relation, null, null, dialect);
    }
    Map<TableRule, Table> entries = new LinkedHashMap<>();
    Name stricterChild = null;
    for (TableRule rule : rules.tables()) {
      Name ancestor = firstMatch(rule, relation.ancestors());
      if (ancestor != null || matches(rule, relation.name())) {
        entries.put(rule, indexed(ancestors.getOrDefault(ancestor, relation)));
      } else if (stricterChild == null && rule.hasSteps()) {
        stricterChild = firstMatch(rule, relation.kin());
      }
    }
    if (!entries.isEmpty() && isExpanded(relation)) {
      // An entry that runs on a table under the view must not run a second time.
      Set<Name> under = namesUnder(relation, new HashSet<>());
      entries.keySet().removeIf(rule -> under.stream().anyMatch(name -> matches(rule, name)));
    }
    boolean denies = rules.denyByDefault() && !isJudgedByItsTables(relation);
    Chain chain = entries.isEmpty() && !denies ? null : bind(relation, entries);
    if (denies && rules.refuses(entries.keySet())) {
      return SourceTable.denied(relation, Objects.requireNonNull(chain), dialect);
    }
    boolean isProtected = chain != null && !chain.isEmpty();
    if (relation.nature() == Relation.Nature.OPAQUE
        && !rules.allows(relation.name().schema(), relation.name().name())) {
      // A rule lets a foreign table be read, but one for all tables was not written with it in
      // mind.
      isProtected = entries.keySet().stream().anyMatch(rule -> !rule.key().matches("(.*\\.)?\\*"));
    }
    return new SourceTable(relation, isProtected ? chain : null, stricterChild, dialect);
  }

  /**
   * Whether a table is read as it is only because of the columns that it has now: no step's pattern
   * matches one, or {@code show} matches each. {@code SELECT *} on it would show a new column raw.
   */
  boolean mayProtectNewColumn(SourceTable table) {
    if (table.isProtected() || table.relation().isSystem()) {
      return false;
    }
    List<TableRule> entries = new ArrayList<>(rules.tables());
    entries.removeIf(rule -> !matches(rule, table.name()));
    return entries.stream().anyMatch(TableRule::hasSteps)
        || (rules.denyByDefault() && entries.stream().noneMatch(TableRule::showsEveryColumn));
  }

  /** Nobody looks into a view that is allowed, so {@code denyByDefault} takes it for a table. */
  private boolean isJudgedByItsTables(Relation relation) {
    return (relation.nature() == Relation.Nature.VIEW
            || relation.nature() == Relation.Nature.SNAPSHOT
            || relation.nature() == Relation.Nature.OPAQUE_VIEW)
        && !rules.allows(relation.name().schema(), relation.name().name());
  }

  private boolean isExpanded(Relation relation) {
    return relation.nature() == Relation.Nature.VIEW
        && !rules.allows(relation.name().schema(), relation.name().name());
  }

  /** Adds the names by which entries can apply to what a view reads, at any depth. */
  private Set<Name> namesUnder(Relation view, Set<Name> names) throws SQLException {
    for (List<String> parts : namesIn(view)) {
      Relation read = catalog.find(parts).value().orElse(null);
      if (read != null && !read.isSystem() && names.add(read.name())) {
        names.addAll(read.ancestors());
        if (isExpanded(read)) {
          namesUnder(read, names);
        }
      }
    }
    return names;
  }

  private List<List<String>> namesIn(Relation view) {
    try {
      return Outline.of(new Tokens(Lexer.read(view.detail(), dialect)), dialect).items().stream()
          .filter(item -> item.cte() == null)
          .map(FromItem::name)
          .filter(Objects::nonNull)
          .map(DottedName::values)
          .collect(Collectors.toList());
    } catch (SQLException e) {
      // The guard meets the same text, and refuses the view.
      return Collections.emptyList();
    }
  }

  private @Nullable Name firstMatch(TableRule rule, List<Name> names) {
    return names.stream().filter(name -> matches(rule, name)).findFirst().orElse(null);
  }

  /** The columns in which a step's index counts: those of {@code SELECT *}. */
  private static Table indexed(Relation relation) {
    Table table = relation.table();
    int shown = table.fields().size() - relation.invisible().cardinality();
    return shown == table.fields().size()
        ? table
        : new Table(
            table.schema(),
            table.name(),
            table.fields().subList(0, shown),
            Collections.emptyList());
  }

  private Chain bind(Relation relation, Map<TableRule, Table> entries) throws SQLException {
    Table listed = relation.table();
    Bound known = bound.get(relation.name());
    boolean same = known != null && known.table.equals(listed) && known.entries.equals(entries);
    boolean whole =
        (known != null && same) ? known.whole : catalog.showsAllColumns(relation.name());
    if (!whole) {
      relation.hasUnseenColumns();
    }
    if (known == null || !same) {
      Table table = dialect.textHoldsNul() ? relation.table() : relation.table().withoutNul();
      table = isJudgedByItsTables(relation) ? table.asView() : table;
      Chain chain =
          known == null ? rules.bind(table, entries) : rules.rebind(known.chain, table, entries);
      known = new Bound(listed, entries, whole, chain);
      bound.put(relation.name(), known);
    }
    return known.chain;
  }

  private static final class Bound {
    final Table table;
    final Map<TableRule, Table> entries;
    final boolean whole;
    final Chain chain;

    Bound(Table table, Map<TableRule, Table> entries, boolean whole, Chain chain) {
      this.table = table;
      this.entries = entries;
      this.whole = whole;
      this.chain = chain;
    }
  }
}

package io.dxtransform.source;

import io.dxtransform.chain.Chain;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Name;
import io.dxtransform.dialect.Relation;
import io.dxtransform.rules.Rules;
import io.dxtransform.rules.TableRule;
import io.dxtransform.table.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decides which entries of the rules apply to a source's relations, and binds them. */
final class Protection {
  private final Rules rules;
  private final Dialect dialect;
  private final Map<String, String> aliases;

  /**
   * Binding compiles scripts, so a chain outlives the cached relation if the table is unchanged.
   */
  private final Map<Name, Bound> bound = new HashMap<>();

  /** The aliases give, for the name of each source on this database, the schema it stands for. */
  Protection(Rules rules, Dialect dialect, Map<String, String> aliases) {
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

  SourceTable apply(Relation relation) throws SQLException {
    if (relation.nature() == Relation.Nature.SYSTEM) {
      return new SourceTable(relation, null, null, dialect);
    }
    Map<TableRule, Table> entries = new LinkedHashMap<>();
    Name stricterChild = null;
    for (TableRule rule : rules.tables()) {
      Table owner = ownerOf(rule, relation);
      if (owner != null) {
        entries.put(rule, owner);
      } else if (stricterChild == null) {
        stricterChild =
            relation.kin().stream().filter(kin -> matches(rule, kin)).findFirst().orElse(null);
      }
    }
    Chain chain = entries.isEmpty() ? null : bind(relation, entries);
    return new SourceTable(relation, chain, stricterChild, dialect);
  }

  private @Nullable Table ownerOf(TableRule rule, Relation relation) throws SQLException {
    for (Name ancestor : relation.ancestors()) {
      if (matches(rule, ancestor)) {
        List<Relation> found = dialect.catalog().describe(Collections.singletonList(ancestor));
        return found.isEmpty() ? relation.table() : found.get(0).table();
      }
    }
    return matches(rule, relation.name()) ? relation.table() : null;
  }

  private Chain bind(Relation relation, Map<TableRule, Table> entries) throws SQLException {
    Bound known = bound.get(relation.name());
    if (known == null || !known.table.equals(relation.table()) || !known.entries.equals(entries)) {
      Table table = dialect.textHoldsNul() ? relation.table() : relation.table().withoutNul();
      Chain chain =
          known == null ? rules.bind(table, entries) : rules.rebind(known.chain, table, entries);
      known = new Bound(relation.table(), entries, chain);
      bound.put(relation.name(), known);
    }
    return known.chain;
  }

  private static final class Bound {
    final Table table;
    final Map<TableRule, Table> entries;
    final Chain chain;

    Bound(Table table, Map<TableRule, Table> entries, Chain chain) {
      this.table = table;
      this.entries = entries;
      this.chain = chain;
    }
  }
}

package io.dxtransform.listing;

import io.dxtransform.catalog.Catalog;
import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.ColumnChange;
import io.dxtransform.protection.ProtectedCatalog;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the relations whose columns differ in the copy. Whatever it reads becomes a dependency of
 * the plan that is being made.
 */
final class ChangedTables {
  private final ProtectedCatalog catalog;
  private final Catalog raw;
  private final Described tables = new Described();
  private final Described views = new Described();

  ChangedTables(ProtectedCatalog catalog) {
    this.catalog = catalog;
    this.raw = catalog.raw();
  }

  /** The columns of one relation, if they differ. */
  Map<Name, List<ColumnChange>> named(Name name) throws SQLException {
    Map<Name, List<ColumnChange>> changed = new HashMap<>();
    try {
      SourceTable table = catalog.find(name);
      if (table != null) {
        add(Collections.singleton(table), new CopyColumns(catalog, catalog::find), changed);
      }
    } catch (SQLException e) {
      CopyColumns.requireAboutRules(e);
    }
    return changed;
  }

  /** The columns of each relation in which they differ. */
  Map<Name, List<ColumnChange>> all() throws SQLException {
    Map<Name, SourceTable> known = new LinkedHashMap<>();
    known.putAll(tables.at(catalog.cache().watch(() -> raw.columnVersions(mayHaveRules()))));
    Map<Name, List<ColumnChange>> changed = new LinkedHashMap<>();
    add(known.values(), new CopyColumns(catalog, known::get), changed);
    if (!changed.isEmpty()) {
      // A view without a rule can differ only through a table that does.
      known.putAll(views.at(catalog.cache().watch(() -> raw.columnVersions(raw.views()))));
      changed.clear();
      add(known.values(), new CopyColumns(catalog, known::get), changed);
    }
    return changed;
  }

  private List<Name> mayHaveRules() throws SQLException {
    Set<Name> names = new LinkedHashSet<>(raw.names());
    names.removeIf(name -> !catalog.protects(name));
    names.addAll(raw.inheritors());
    return new ArrayList<>(names);
  }

  private static void add(
      Iterable<SourceTable> tables, CopyColumns copy, Map<Name, List<ColumnChange>> changed)
      throws SQLException {
    for (SourceTable table : tables) {
      List<ColumnChange> columns = copy.of(table);
      if (!columns.isEmpty()) {
        changed.put(table.name(), columns);
      }
    }
  }

  /** Relations that stay described until DDL changes them, since there may be thousands. */
  private final class Described {
    private final Map<Name, SourceTable> relations = new LinkedHashMap<>();
    private Map<Name, String> versions = Collections.emptyMap();

    Map<Name, SourceTable> at(Map<Name, String> now) throws SQLException {
      if (!now.equals(versions)) {
        relations.values().removeIf(table -> !isUnchanged(table, now));
        List<Name> missing = new ArrayList<>(now.keySet());
        missing.removeIf(relations::containsKey);
        versions = Collections.emptyMap();
        describe(missing);
        versions = now;
      }
      return relations;
    }

    /** The chain of a view or a partition depends on other relations too. */
    private boolean isUnchanged(SourceTable table, Map<Name, String> now) {
      String version = now.get(table.name());
      return version != null
          && version.equals(versions.get(table.name()))
          && table.relation().nature() != Relation.Nature.VIEW
          && table.relation().ancestors().isEmpty();
    }

    /** Halves the list to get past each relation that the rules do not fit. */
    private void describe(List<Name> names) throws SQLException {
      try {
        if (!names.isEmpty()) {
          catalog.describe(names).forEach(table -> relations.put(table.name(), table));
        }
      } catch (SQLException e) {
        CopyColumns.requireAboutRules(e);
        if (names.size() > 1) {
          describe(names.subList(0, names.size() / 2));
          describe(names.subList(names.size() / 2, names.size()));
        }
      }
    }
  }
}

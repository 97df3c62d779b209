package io.dxtransform.calcite.read;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.error.SqlState;
import io.dxtransform.table.Field;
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
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The schemas and tables that a query can name. Names ignore letter case. */
public final class Namespace {

  private final Map<String, ScanConnectionPool> pools = new LinkedHashMap<>();
  private final Map<String, String> storedSchemas = new HashMap<>();
  private final @Nullable ViewReader views;

  public Namespace(@Nullable ViewReader views) {
    this.views = views;
  }

  /** Lets a name stand for a source's schema. The empty name holds tables that have no schema. */
  public void add(String name, ScanConnectionPool pool, String storedSchema) {
    pools.put(name, pool);
    storedSchemas.put(name, storedSchema);
  }

  public @Nullable ViewReader views() {
    return views;
  }

  public List<String> schemas() {
    return new ArrayList<>(pools.keySet());
  }

  /** The schema's own spelling, or null if there is none of this name. */
  public @Nullable String schema(@Nullable String name) {
    return pools.keySet().stream().filter(s -> s.equalsIgnoreCase(name)).findFirst().orElse(null);
  }

  /** Revalidates the cached catalogs, and gives a number that changes when any of them does. */
  public long generation() throws SQLException {
    long sum = 0;
    for (ScanConnectionPool pool : new HashSet<>(pools.values())) {
      sum += pool.source().catalog().cache().refresh();
    }
    return sum;
  }

  public Set<String> tables(String schema) throws SQLException {
    Set<String> tables = new TreeSet<>();
    for (Name name : pool(schema).names()) {
      if (name.schema().equals(storedSchemas.get(schema))) {
        tables.add(name.name());
      }
    }
    return tables;
  }

  private ScanConnectionPool pool(String schema) {
    return Objects.requireNonNull(pools.get(schema));
  }

  /** Describes tables that {@link #tables} listed, and skips those dropped since. */
  public List<SourceTable> describe(String schema, List<String> names) throws SQLException {
    String stored = Objects.requireNonNull(storedSchemas.get(schema));
    List<SourceTable> found = new ArrayList<>();
    for (String name : names) {
      SourceTable table = pool(schema).source().catalog().find(new Name(stored, name));
      if (table != null) {
        found.add(table);
      }
    }
    return found;
  }

  /** Like {@link #describe}, but in few round trips and without the rules. */
  public List<Relation> relations(String schema, List<String> names) throws SQLException {
    String stored = Objects.requireNonNull(storedSchemas.get(schema));
    List<Name> all =
        names.stream().map(name -> new Name(stored, name)).collect(Collectors.toList());
    return pool(schema).source().database().catalog().describe(all);
  }

  /** The columns of a table's results. Those of a view that cannot be read are the catalog's. */
  public List<Field> columns(String schema, SourceTable table) throws SQLException {
    try {
      if (table.relation().nature() == Relation.Nature.VIEW) {
        return open(schema, table.name().name()).fields();
      }
    } catch (SQLException e) {
      if (String.valueOf(e.getSQLState()).startsWith("08")) {
        throw e;
      }
    }
    return table.visible().stream().mapToObj(table.fields()::get).collect(Collectors.toList());
  }

  /** A table that {@link #tables} listed. It is refused if it cannot be read safely. */
  public Dataset open(String schema, String name) throws SQLException {
    List<SourceTable> found = describe(schema, Collections.singletonList(name));
    if (found.isEmpty()) {
      throw SqlState.UNKNOWN_TABLE.error("The table " + name + " no longer exists.");
    }
    SourceTable table = found.get(0);
    table.requireShown();
    table.requireUniformChildren();
    ScanConnectionPool pool = pool(schema);
    Relation.Nature nature = table.relation().nature();
    boolean allowed = pool.source().catalog().allows(table.name());
    boolean ownRows =
        nature == Relation.Nature.TABLE
            || (nature == Relation.Nature.OPAQUE && table.isProtected());
    // Only the driver can follow policies, and compute generated columns, which are otherwise NULL.
    boolean direct =
        (ownRows || allowed)
            && (allowed || table.relation().policies().isEmpty())
            && (views == null || table.computable().isEmpty());
    if (!direct && (views == null || pool.source().dialect().rewriting() == null)) {
      throw SqlState.refusal(
          "to read " + table.name(),
          "it is "
              + (ownRows
                  ? "under row security"
                  : nature == Relation.Nature.VIEW || nature == Relation.Nature.SNAPSHOT
                      ? "a view"
                      : table.relation().detail())
              + ", which may show a protected table's raw rows",
          "If it does not, list it under \"allow\"");
    }
    Dataset dataset = new Dataset(pool, table, direct ? null : views);
    requireDistinct(tables(schema).stream().filter(name::equalsIgnoreCase), table);
    requireDistinct(dataset.fields().stream().map(Field::name), table);
    return dataset;
  }

  private static void requireDistinct(Stream<String> names, SourceTable table) throws SQLException {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    if (!names.allMatch(seen::add)) {
      throw SqlState.refusal(
          "to read " + table.name(),
          "its name or a column's differs from another only in letter case, which names ignore here",
          "Read it through a view with distinct names");
    }
  }
}

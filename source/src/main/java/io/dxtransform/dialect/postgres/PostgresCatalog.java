package io.dxtransform.dialect.postgres;

import io.dxtransform.catalog.Catalog;
import io.dxtransform.catalog.ForeignKey;
import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Reference;
import io.dxtransform.catalog.Relation;
import io.dxtransform.catalog.Routine;
import io.dxtransform.catalog.Versioned;
import io.dxtransform.database.Connections;
import io.dxtransform.database.Queries;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Reads pg_catalog, which shows every login all that exists. */
final class PostgresCatalog implements Catalog {
  private static final String CLASSES =
      " FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace";
  private static final String USER_RELATIONS =
      "SELECT n.nspname, c.relname"
          + CLASSES
          + " WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relpersistence <> 't' AND c.oid >= "
          + CatalogVersions.FIRST_USER_OID;
  private static final String OIDS =
      "SELECT c.oid FROM ROWS FROM (unnest(?::text[]), unnest(?::text[])) x (s, t), LATERAL (SELECT c.oid"
          + CLASSES
          + " WHERE n.nspname = x.s::name AND c.relname = x.t::name OFFSET 0) c";
  private static final String COLUMN_NAMES =
      "SELECT n.nspname, c.relname, attname"
          + CLASSES
          + " JOIN (SELECT attname, min(attrelid) AS first FROM pg_attribute"
          + " WHERE attnum > 0 AND NOT attisdropped AND attrelid IN ("
          + OIDS
          + ") GROUP BY 1) a ON c.oid = first";

  private static final String FUNCTIONS =
      "SELECT DISTINCT nspname, proname FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace"
          + " WHERE p.oid >= "
          + CatalogVersions.FIRST_USER_OID;

  /** The relation that two parameters name, as {@code t}. */
  private static final String WITH_TABLE =
      "WITH t AS (SELECT c.oid, n.oid AS schema"
          + CLASSES
          + " WHERE n.nspname = ?::name AND c.relname = ?::name) ";

  private static final String MAY_READ =
      WITH_TABLE
          + "SELECT has_schema_privilege(schema, 'USAGE') AND has_any_column_privilege(oid, 'SELECT') FROM t";
  private static final String TRIGGERS =
      WITH_TABLE
          + "SELECT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = t.oid AND NOT tgisinternal)"
          + " OR EXISTS (SELECT FROM pg_rewrite WHERE ev_class = t.oid) FROM t";

  /** A value that is written is cast to its column's type, which may be a domain. */
  private static final String WRITE_EXPRESSIONS =
      WITH_TABLE
          + "SELECT text FROM t, LATERAL ("
          + "SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = t.oid"
          + " UNION SELECT pg_get_expr(conbin, conrelid) FROM pg_constraint WHERE conrelid = t.oid"
          + " UNION SELECT pg_get_expr(polwithcheck, polrelid) FROM pg_policy WHERE polrelid = t.oid"
          + " UNION SELECT pg_get_expr(e, indrelid) FROM pg_index,"
          + " LATERAL (VALUES (indexprs), (indpred)) v (e) WHERE indrelid = t.oid"
          + " UNION SELECT pg_get_expr(partexprs, partrelid) FROM pg_partitioned_table WHERE partrelid = t.oid"
          + " UNION SELECT concat_ws(', ', 'NULL::' || atttypid::regtype, pg_get_expr(typdefaultbin, 0))"
          + " FROM pg_attribute JOIN pg_type y ON y.oid = atttypid WHERE attrelid = t.oid"
          + ") x (text) WHERE text IS NOT NULL";

  private static final String FOREIGN_KEYS =
      WITH_TABLE
          + "SELECT n.nspname, c.relname, ARRAY(SELECT attname::text FROM pg_attribute"
          + " WHERE attrelid = c.oid AND attnum = ANY (key)), cascades"
          + CLASSES
          + ", t, LATERAL ("
          + "SELECT conrelid, conkey, confupdtype IN ('c', 'n', 'd') OR confdeltype IN ('c', 'n', 'd')"
          + " FROM pg_constraint WHERE confrelid = t.oid"
          + " UNION ALL SELECT confrelid, confkey, false FROM pg_constraint WHERE conrelid = t.oid"
          + " UNION ALL SELECT inhrelid, NULL, true FROM pg_inherits WHERE inhparent = t.oid"
          + ") x (other, key, cascades) WHERE c.oid = other";

  private final Queries session;
  private final SharedAnswers shared;
  private final CatalogReader reader;
  private final CatalogVersions versions;
  private final PostgresRelations relations;
  private final PostgresRoutines routines;

  PostgresCatalog(
      Connections connections, CatalogReader reader, PostgresSettings settings, int version) {
    this.session = new Queries(connections.session());
    this.shared = new SharedAnswers(connections, settings);
    this.reader = reader;
    this.versions = new CatalogVersions(reader, settings);
    this.relations = new PostgresRelations(reader, version);
    this.routines = new PostgresRoutines(reader, settings, version);
  }

  @Override
  public List<Name> names() throws SQLException {
    return reader.list(USER_RELATIONS + " ORDER BY 1, 2", Queries::name);
  }

  @Override
  public List<Name> views() throws SQLException {
    return reader.list(USER_RELATIONS + " AND c.relkind = 'v'", Queries::name);
  }

  @Override
  public List<Name> inheritors() throws SQLException {
    return reader.list(
        USER_RELATIONS + " AND c.oid IN (SELECT inhrelid FROM pg_inherits)", Queries::name);
  }

  /** The version is read first. If DDL comes between the two, the next check finds it stale. */
  @Override
  public Versioned<Optional<Relation>> find(List<String> parts) throws SQLException {
    Versioned<Optional<Relation>> answer = shared.get(parts);
    if (answer != null) {
      return answer;
    }
    String version =
        versions(Collections.singleton(parts), Collections.emptySet())
            .getOrDefault(parts, Versioned.ABSENT);
    List<String> oid =
        version.equals(Versioned.ABSENT)
            ? Collections.emptyList()
            : Collections.singletonList(StringUtils.substringBefore(version, " "));
    answer = new Versioned<>(relations.load(oid).stream().findFirst(), version);
    if (answer.value().isPresent()) {
      shared.put(parts, answer);
    }
    return answer;
  }

  @Override
  public List<Relation> describe(List<Name> names) throws SQLException {
    Object schemas = names.stream().map(Name::schema).toArray(String[]::new);
    Object tables = names.stream().map(Name::name).toArray(String[]::new);
    return relations.load(reader.list(OIDS, row -> row.getString(1), schemas, tables));
  }

  @Override
  public Map<String, Name> columnNames(List<Name> names) throws SQLException {
    Object schemas = names.stream().map(Name::schema).toArray(String[]::new);
    Object tables = names.stream().map(Name::name).toArray(String[]::new);
    Map<String, Name> columns = new HashMap<>();
    reader.list(
        COLUMN_NAMES,
        row -> columns.put(row.getString(3), Queries.name(row)) == null,
        schemas,
        tables);
    return columns;
  }

  @Override
  public Map<Reference, Versioned<List<Routine>>> routines(Set<Reference> references)
      throws SQLException {
    Map<Reference, Versioned<List<Routine>>> found = new HashMap<>();
    for (Reference reference : references) {
      Versioned<List<Routine>> known = shared.get(reference);
      if (known != null) {
        found.put(reference, known);
      }
    }
    if (found.size() < references.size()) {
      Map<Object, String> now = versions(Collections.emptySet(), references);
      for (Map.Entry<Reference, List<Routine>> meanings : routines.resolve(references).entrySet()) {
        Reference reference = meanings.getKey();
        Versioned<List<Routine>> answer =
            new Versioned<>(meanings.getValue(), now.getOrDefault(reference, Versioned.ABSENT));
        found.put(reference, answer);
        shared.put(reference, answer);
      }
    }
    return found;
  }

  @Override
  public Map<Object, String> versions(Set<List<String>> names, Set<Reference> references)
      throws SQLException {
    Map<Object, String> now = versions.read(names, references);
    shared.compare(now);
    return now;
  }

  @Override
  public List<Name> functions() throws SQLException {
    return reader.list(FUNCTIONS, Queries::name);
  }

  private <T> List<T> about(Name table, String sql, Queries.RowReader<T> row) throws SQLException {
    return reader.list(sql, row, table.schema(), table.name());
  }

  @Override
  public boolean mayRead(Name name) throws SQLException {
    return about(name, MAY_READ, row -> row.getBoolean(1)).contains(true);
  }

  @Override
  public boolean mayRunTriggers(Name name) throws SQLException {
    return !about(name, TRIGGERS, row -> row.getBoolean(1)).contains(false);
  }

  @Override
  public List<String> writeExpressions(Name name) throws SQLException {
    return about(name, WRITE_EXPRESSIONS, row -> row.getString(1));
  }

  @Override
  public List<ForeignKey> foreignKeys(Name name) throws SQLException {
    return about(
        name,
        FOREIGN_KEYS,
        row ->
            new ForeignKey(
                Queries.name(row),
                Arrays.asList((String[]) row.getArray(3).getArray()),
                row.getBoolean(4)));
  }

  @Override
  public void tryQuery(String sql) throws SQLException {
    session.run(sql);
  }
}

package io.dxtransform.dialect.postgres;

import io.dxtransform.dialect.Catalog;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Name;
import io.dxtransform.dialect.Queries;
import io.dxtransform.dialect.Relation;
import io.dxtransform.dialect.Routine;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads pg_catalog. The server itself resolves each name, so the search path needs no copy. */
final class PostgresCatalog implements Catalog {
  private static final String USER_MADE = "c.oid >= 16384";
  private static final String CLASSES =
      " FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace";
  private static final String NAMES =
      "SELECT n.nspname, c.relname"
          + CLASSES
          + " WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relpersistence <> 't' AND "
          + USER_MADE
          + " ORDER BY 1, 2";

  /** Joins by name, because to_regclass fails on a schema that the user may not use. */
  private static final String LISTED =
      "ANY (ARRAY(SELECT c.oid"
          + CLASSES
          + " JOIN ROWS FROM (pg_catalog.unnest(?::text[]), pg_catalog.unnest(?::text[])) x (s, t)"
          + " ON n.nspname = x.s::name AND c.relname = x.t::name))";

  private static final String RELATIONS =
      "SELECT c.oid, n.nspname, c.relname, c.relkind, "
          + USER_MADE
          + ", CASE WHEN c.relkind IN ('v', 'm') AND "
          + USER_MADE
          + " THEN pg_catalog.pg_get_viewdef(c.oid) END, c.reloptions::text, c.relrowsecurity,"
          + " c.relhassubclass"
          + " OR EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhrelid = c.oid)"
          + CLASSES
          + " WHERE c.oid = ";

  /** A domain counts as its base type, as it does to pgjdbc. */
  private static final String COLUMNS =
      "WITH RECURSIVE a AS (SELECT attrelid, attnum, attname, attnotnull, attcollation,"
          + " atttypid, atttypmod FROM pg_catalog.pg_attribute"
          + " WHERE attrelid = ANY (?::pg_catalog.oid[]) AND attnum > 0 AND NOT attisdropped"
          + " UNION ALL SELECT attrelid, attnum, attname, attnotnull, attcollation, typbasetype,"
          + " typtypmod FROM a, LATERAL (SELECT typbasetype, typtypmod FROM pg_catalog.pg_type"
          + " WHERE oid = atttypid AND typtype = 'd' OFFSET 0) d)"
          + " SELECT attrelid, attname, attnotnull, typname, typcategory,"
          + " pg_catalog.format_type(atttypid, atttypmod), atttypmod,"
          + " (SELECT collnamespace::pg_catalog.regnamespace || '.'"
          + " || pg_catalog.quote_ident(collname) FROM pg_catalog.pg_collation"
          + " WHERE oid = attcollation AND collname <> 'default'),"
          + " (SELECT attnum = ANY (conkey) FROM pg_catalog.pg_constraint"
          + " WHERE conrelid = attrelid AND contype = 'p'),"
          + " ARRAY(SELECT enumlabel::text FROM pg_catalog.pg_enum WHERE enumtypid = atttypid)"
          + " FROM a, LATERAL (SELECT typname, typcategory FROM pg_catalog.pg_type"
          + " WHERE oid = atttypid AND typtype <> 'd' OFFSET 0) t ORDER BY attrelid, attnum";

  private static final String ANCESTORS =
      "WITH RECURSIVE up (oid, depth) AS (SELECT ?::pg_catalog.oid, 0 UNION"
          + " SELECT inhparent, depth + 1 FROM up JOIN pg_catalog.pg_inherits ON inhrelid = oid)"
          + " SELECT n.nspname, c.relname"
          + CLASSES
          + " JOIN up ON up.oid = c.oid WHERE depth > 0 ORDER BY depth DESC, 1, 2";

  private static final String KIN =
      "WITH RECURSIVE down (oid) AS (SELECT inhrelid FROM pg_catalog.pg_inherits"
          + " WHERE inhparent = ?::pg_catalog.oid UNION"
          + " SELECT inhrelid FROM down JOIN pg_catalog.pg_inherits ON inhparent = oid),"
          + " up (oid) AS (TABLE down UNION"
          + " SELECT inhparent FROM up JOIN pg_catalog.pg_inherits ON inhrelid = oid)"
          + " SELECT n.nspname, c.relname"
          + CLASSES
          + " JOIN up ON up.oid = c.oid";

  private static final String POLICIES =
      "SELECT pg_catalog.pg_get_expr(polqual, polrelid) FROM pg_catalog.pg_policy"
          + " WHERE polrelid = ?::pg_catalog.oid AND polqual IS NOT NULL"
          + " AND pg_catalog.row_security_active(polrelid)";

  private static final String RUNS_CODE =
      "WITH t AS (SELECT pg_catalog.to_regclass(?)::pg_catalog.oid AS oid)"
          + " SELECT EXISTS (SELECT FROM pg_catalog.pg_trigger, t"
          + " WHERE tgrelid = t.oid AND NOT tgisinternal)"
          + " OR EXISTS (SELECT FROM pg_catalog.pg_rewrite, t WHERE ev_class = t.oid)"
          + " OR EXISTS (SELECT FROM pg_catalog.pg_policy, t"
          + " WHERE polrelid = t.oid AND polwithcheck IS NOT NULL)"
          + " OR EXISTS (SELECT FROM t, pg_catalog.pg_depend part"
          + " JOIN pg_catalog.pg_depend used USING (classid, objid)"
          + " JOIN pg_catalog.pg_proc p ON p.oid = used.refobjid"
          + " WHERE part.refobjid = t.oid AND used.refclassid = 'pg_proc'::pg_catalog.regclass AND "
          + PostgresRoutines.UNTRUSTED
          + ")";

  private static final String CASCADES =
      "SELECT n.nspname, c.relname"
          + CLASSES
          + " WHERE c.oid IN (SELECT conrelid FROM pg_catalog.pg_constraint"
          + " WHERE confrelid = pg_catalog.to_regclass(?)"
          + " AND (confupdtype IN ('c', 'n', 'd') OR confdeltype IN ('c', 'n', 'd'))"
          + " UNION SELECT inhrelid FROM pg_catalog.pg_inherits"
          + " WHERE inhparent = pg_catalog.to_regclass(?))";

  /** The relations that hold samples of tables, stored bytes or other sessions' statements. */
  private static final Pattern TELLING =
      Pattern.compile(
          "pg_statistic(_ext_data)?|pg_stats(_ext(_exprs)?)?|pg_largeobject|pg_stat_activity");

  private static final Pattern BARRIER = option("security_barrier");
  private static final Pattern INVOKER = option("security_invoker");

  private final Queries queries;
  private final Dialect dialect;

  PostgresCatalog(Queries queries, Dialect dialect) {
    this.queries = queries;
    this.dialect = dialect;
  }

  private static Pattern option(String name) {
    return Pattern.compile(name + "=(t|y|on|1)", Pattern.CASE_INSENSITIVE);
  }

  @Override
  public List<Name> names() throws SQLException {
    return queries.names(NAMES);
  }

  @Override
  public @Nullable Relation find(List<String> parts) throws SQLException {
    String name = parts.stream().map(dialect::quote).collect(Collectors.joining("."));
    List<Relation> found = load("pg_catalog.to_regclass(?)", name);
    return found.isEmpty() ? null : found.get(0);
  }

  @Override
  public List<Relation> describe(List<Name> names) throws SQLException {
    return load(
        LISTED,
        names.stream().map(Name::schema).toArray(String[]::new),
        names.stream().map(Name::name).toArray(String[]::new));
  }

  private List<Relation> load(String which, Object... arguments) throws SQLException {
    Map<String, Draft> drafts = new LinkedHashMap<>();
    for (Draft draft : queries.list(RELATIONS + which, Draft::new, arguments)) {
      drafts.put(draft.oid, draft);
    }
    List<Relation> relations = new ArrayList<>();
    if (!drafts.isEmpty()) {
      queries.list(
          COLUMNS,
          row -> Objects.requireNonNull(drafts.get(row.getString(1))).addColumn(row),
          "{" + String.join(",", drafts.keySet()) + "}");
    }
    for (Draft draft : drafts.values()) {
      Relation relation = draft.finish();
      if (draft.inherits) {
        relation.ancestors().addAll(queries.names(ANCESTORS, draft.oid));
        relation.kin().addAll(queries.names(KIN, draft.oid));
      }
      if (draft.rowSecurity) {
        relation.policies().addAll(queries.list(POLICIES, row -> row.getString(1), draft.oid));
      }
      relations.add(relation);
    }
    return relations;
  }

  @Override
  public List<Routine> untrusted(@Nullable Set<String> names) throws SQLException {
    return PostgresRoutines.untrusted(queries, names);
  }

  @Override
  public boolean mayRead(Name name) throws SQLException {
    String sql =
        "SELECT pg_catalog.has_schema_privilege(n.oid, 'USAGE')"
            + " AND pg_catalog.has_any_column_privilege(c.oid, 'SELECT')"
            + CLASSES
            + " WHERE n.nspname = ?::name AND c.relname = ?::name";
    return queries.list(sql, row -> row.getBoolean(1), name.schema(), name.name()).contains(true);
  }

  @Override
  public boolean runsCodeOnWrite(Name name) throws SQLException {
    return queries.list(RUNS_CODE, row -> row.getBoolean(1), dialect.quote(name)).contains(true);
  }

  @Override
  public List<Name> cascades(Name name) throws SQLException {
    return queries.names(CASCADES, dialect.quote(name), dialect.quote(name));
  }

  /** A row of pg_class that waits for its columns. */
  private static final class Draft {
    final String oid;
    final boolean rowSecurity;
    final boolean inherits;
    private final Name name;
    private final String kind;
    private final boolean userMade;
    private final String definition;
    private final String options;
    private final List<Field> fields = new ArrayList<>();
    private final List<Integer> key = new ArrayList<>();
    private final Map<Integer, String> collations = new HashMap<>();

    Draft(ResultSet row) throws SQLException {
      oid = row.getString(1);
      name = new Name(row.getString(2), row.getString(3));
      kind = row.getString(4);
      userMade = row.getBoolean(5);
      definition = StringUtils.stripEnd(Objects.toString(row.getString(6), ""), ";");
      options = Objects.toString(row.getString(7), "");
      rowSecurity = row.getBoolean(8);
      inherits = row.getBoolean(9);
    }

    Draft addColumn(ResultSet row) throws SQLException {
      if (row.getString(8) != null) {
        collations.put(fields.size(), row.getString(8));
      }
      if (row.getBoolean(9)) {
        key.add(fields.size());
      }
      String category = row.getString(5);
      FieldType type =
          PostgresTypes.of(row.getString(4), category, row.getString(6), row.getInt(7));
      if (category.equals("E")) {
        type = type.withLabels(Arrays.asList((String[]) row.getArray(10).getArray()));
      }
      fields.add(new Field(row.getString(2), type, !row.getBoolean(3)));
      return this;
    }

    Relation finish() {
      Relation relation = new Relation(new Table(name.schema(), name.name(), fields, key));
      relation.collations().putAll(collations);
      relation.secured(
          BARRIER.matcher(options).find(), INVOKER.matcher(options).find(), rowSecurity);
      if (kind.equals("t") || (!userMade && TELLING.matcher(name.name()).matches())) {
        return relation.is(Relation.Nature.OPAQUE, "a system table that holds raw values");
      } else if (!userMade) {
        return relation.is(Relation.Nature.SYSTEM, "");
      } else if (kind.equals("f")) {
        return relation.is(Relation.Nature.OPAQUE, "a foreign table");
      } else if (kind.equals("m")) {
        return relation.is(Relation.Nature.SNAPSHOT, definition);
      }
      return kind.equals("v") ? relation.is(Relation.Nature.VIEW, definition) : relation;
    }
  }
}

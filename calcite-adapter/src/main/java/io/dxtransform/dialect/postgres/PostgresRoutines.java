package io.dxtransform.dialect.postgres;

import io.dxtransform.dialect.Name;
import io.dxtransform.dialect.Queries;
import io.dxtransform.dialect.Routine;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which of PostgreSQL's functions, operators and casts might read a table unseen. */
final class PostgresRoutines {
  /**
   * True for a pg_proc row {@code p} that users made and we cannot trust. Immutable compiled
   * functions compute on their arguments, as do an extension's immutable ones and all of those in
   * the listed extensions.
   */
  static final String UNTRUSTED =
      "(p.oid >= 16384 AND p.prokind <> 'a' AND NOT (p.provolatile = 'i' AND p.prolang IN (12, 13))"
          + " AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend d"
          + " JOIN pg_catalog.pg_extension e ON e.oid = d.refobjid"
          + " WHERE d.classid = 'pg_proc'::pg_catalog.regclass AND d.objid = p.oid"
          + " AND d.deptype = 'e' AND (p.provolatile = 'i' OR e.extname IN ('pgcrypto',"
          + " 'uuid-ossp', 'citext', 'pg_trgm', 'hstore', 'unaccent', 'fuzzystrmatch', 'ltree',"
          + " 'intarray', 'cube', 'earthdistance', 'vector'))))";

  /**
   * An operator or cast that overloads a built-in name is trusted if it is immutable. Otherwise one
   * custom type would have every {@code =} and {@code ::text} refused.
   */
  private static final String USER_MADE =
      "SELECT x.use, n.nspname, x.name, n.nspname = ANY (pg_catalog.current_schemas(true)) FROM ("
          + "SELECT CASE WHEN p.pronargs - p.pronargdefaults <= 1 AND p.pronargs > 0"
          + " THEN 'ATTRIBUTE' ELSE 'CALL' END, p.pronamespace, p.proname"
          + " FROM pg_catalog.pg_proc p WHERE "
          + UNTRUSTED
          + " UNION ALL SELECT 'ATTRIBUTE', f.pronamespace, f.proname FROM pg_catalog.pg_proc f"
          + " JOIN pg_catalog.pg_aggregate a ON a.aggfnoid = f.oid JOIN pg_catalog.pg_proc p"
          + " ON p.oid IN (a.aggtransfn, a.aggfinalfn, a.aggcombinefn, a.aggmtransfn,"
          + " a.aggminvtransfn, a.aggmfinalfn) WHERE f.oid >= 16384 AND "
          + UNTRUSTED
          + " UNION ALL SELECT 'OPERATOR', o.oprnamespace, o.oprname FROM pg_catalog.pg_operator o"
          + " JOIN pg_catalog.pg_proc p ON p.oid = o.oprcode WHERE o.oid >= 16384 AND "
          + UNTRUSTED
          + " AND (p.provolatile <> 'i' OR NOT EXISTS (SELECT FROM pg_catalog.pg_operator b"
          + " WHERE b.oprname = o.oprname AND b.oid < 16384))"
          + " UNION ALL SELECT 'CAST', t.typnamespace, t.typname FROM pg_catalog.pg_cast k"
          + " JOIN pg_catalog.pg_proc p ON p.oid = k.castfunc"
          + " JOIN pg_catalog.pg_type t ON t.oid = k.casttarget WHERE k.oid >= 16384 AND "
          + UNTRUSTED
          + " AND (p.provolatile <> 'i' OR t.oid >= 16384)"
          + " UNION ALL SELECT 'CAST', t.typnamespace, t.typname FROM pg_catalog.pg_constraint k"
          + " JOIN pg_catalog.pg_type t ON t.oid = k.contypid JOIN pg_catalog.pg_depend u"
          + " ON u.classid = 'pg_constraint'::pg_catalog.regclass AND u.objid = k.oid"
          + " AND u.refclassid = 'pg_proc'::pg_catalog.regclass"
          + " JOIN pg_catalog.pg_proc p ON p.oid = u.refobjid WHERE k.contypid >= 16384 AND "
          + UNTRUSTED
          + ") x (use, namespace, name) JOIN pg_catalog.pg_namespace n ON n.oid = x.namespace";

  /** Tells, at a fraction of the cost, whether users made anything of these names. */
  private static final String ANY_USER_MADE =
      "WITH w AS (SELECT ?::text[]::name[] AS names) SELECT"
          + " EXISTS (SELECT FROM pg_catalog.pg_proc WHERE proname = ANY (names) AND oid >= 16384)"
          + " OR EXISTS (SELECT FROM pg_catalog.pg_operator"
          + " WHERE oprname = ANY (names) AND oid >= 16384)"
          + " OR EXISTS (SELECT FROM pg_catalog.pg_type"
          + " WHERE typname = ANY (names) AND oid >= 16384 AND typtype = 'd')"
          + " OR EXISTS (SELECT FROM pg_catalog.pg_cast WHERE oid >= 16384) FROM w";

  private static final Pattern BUILT_IN =
      Pattern.compile(
          "(query|table|schema|database|cursor)_to_xml.*|ts_stat|ts_rewrite|pg_read_.*|pg_ls_.*"
              + "|lo_.*|loread|lowrite|pg_logical_.*|pg_stat_get_(backend_)?activity"
              + "|pg_file_.*|currtid2?|pg_(create|copy|drop)_.*_slot");

  private PostgresRoutines() {}

  static List<Routine> untrusted(Queries queries, @Nullable Set<String> names) throws SQLException {
    List<Routine> found = new ArrayList<>();
    List<Routine> userMade = Collections.emptyList();
    if (names == null) {
      userMade = queries.list(USER_MADE, PostgresRoutines::routine);
    } else {
      Object wanted = names.toArray(new String[0]);
      if (queries.list(ANY_USER_MADE, row -> row.getBoolean(1), wanted).contains(true)) {
        String sql = USER_MADE + " WHERE x.name = ANY (?::text[]::name[])";
        userMade = queries.list(sql, PostgresRoutines::routine, wanted);
      }
      for (String name : names) {
        if (BUILT_IN.matcher(name).matches()) {
          String nature = "a function that runs SQL text or reads stored data";
          Name builtIn = new Name("pg_catalog", name);
          found.add(new Routine(Routine.Use.ATTRIBUTE, builtIn, true, nature));
        }
      }
    }
    found.addAll(userMade);
    return found;
  }

  private static Routine routine(ResultSet row) throws SQLException {
    return new Routine(
        Routine.Use.valueOf(row.getString(1)),
        new Name(row.getString(2), row.getString(3)),
        row.getBoolean(4),
        "code that a user defined");
  }
}

package io.dxtransform.dialect.postgres;

import io.dxtransform.catalog.Reference;
import io.dxtransform.catalog.Versioned;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Resolves names as the session would, and reads a version for each. Every change to a catalog row
 * gives that row a new {@code xmin}, so a version is made of those of the rows that matter.
 */
final class CatalogVersions {
  /** The first OID that is not one of the server's own. */
  static final String FIRST_USER_OID = "16384";

  /** The schemas that the session's search path, the parameter, comes to now. */
  static final String PATH =
      "path (schemas) AS (SELECT CASE WHEN set_config('search_path', ?, true) IS NOT NULL"
          + " THEN current_schemas(true) END)";

  private static final String SUM = "count(*) || ':' || sum(xmin::text::bigint)";

  /** The relation, its descendants, and the ancestors of any of them. */
  private static final String FAMILY =
      "WITH RECURSIVE down (oid) AS (SELECT c.oid UNION"
          + " SELECT inhrelid FROM down JOIN pg_inherits ON inhparent = oid),"
          + " up (oid) AS (TABLE down UNION"
          + " SELECT inhparent FROM up JOIN pg_inherits ON inhrelid = oid)"
          + " SELECT sum(hashtext(concat(k.xmin, ' ', k.oid, ' ', m.nspname))) FROM up"
          + " JOIN pg_class k USING (oid) JOIN pg_namespace m ON m.oid = k.relnamespace";

  private static final String RELATIONS =
      "SELECT x.n::text, concat_ws(' ', c.oid, c.xmin, c.nspname,"
          + " has_any_column_privilege(c.oid, 'SELECT'), row_security_active(c.oid),"
          + (" (SELECT "
              + SUM
              + " FROM (SELECT xmin FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0")
          + " UNION ALL SELECT xmin FROM pg_rewrite WHERE ev_class = c.oid"
          + " UNION ALL SELECT xmin FROM pg_policy WHERE polrelid = c.oid"
          + " UNION ALL SELECT xmin FROM pg_attrdef WHERE adrelid = c.oid"
          + " UNION ALL SELECT xmin FROM pg_constraint WHERE conrelid = c.oid) parts),"
          + " CASE WHEN c.relhassubclass OR (SELECT true FROM pg_inherits WHERE inhrelid = c.oid LIMIT 1)"
          + (" THEN (" + FAMILY + ") END)")
          + " FROM ROWS FROM (unnest(?::text[]::name[]), unnest(?::text[]::name[]))"
          + " WITH ORDINALITY x (schema, name, n), path,"
          + " LATERAL (SELECT c.oid, c.xmin, c.relhassubclass, s.nspname FROM pg_class c"
          + " JOIN pg_namespace s ON s.oid = c.relnamespace"
          + " WHERE c.relname = x.name AND c.relpersistence <> 't'"
          + " AND (s.nspname = x.schema OR (x.schema = '' AND s.nspname = ANY (schemas)))"
          + " ORDER BY array_position(schemas, s.nspname) LIMIT 1) c";

  private static final String CODE =
      "SELECT 'code ' || w.word, (SELECT sum(hashtext(concat(o.xmin, ' ', o.oid, ' ', s.nspname)))::text FROM ("
          + "SELECT xmin, oid, pronamespace FROM pg_proc WHERE proname = w.word::name"
          + " UNION ALL SELECT xmin, oid, oprnamespace FROM pg_operator WHERE oprname = w.word::name"
          + " UNION ALL SELECT xmin, oid, relnamespace FROM pg_class WHERE relname = w.word::name"
          + " UNION ALL SELECT part.xmin, t.oid, typnamespace FROM pg_type t, LATERAL (SELECT t.xmin"
          + " UNION ALL SELECT xmin FROM pg_constraint WHERE conrelid = 0 AND contypid = t.oid"
          + " UNION ALL SELECT xmin FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0"
          + " UNION ALL SELECT xmin FROM pg_enum WHERE enumtypid = t.oid"
          + " UNION ALL SELECT xmin FROM pg_depend WHERE refclassid = 'pg_type'::regclass"
          + " AND refobjid = t.oid AND classid = 'pg_opclass'::regclass) part"
          + " WHERE typname = w.word::name AND t.oid >= "
          + FIRST_USER_OID
          + ") o (xmin, oid, namespace), LATERAL (SELECT nspname FROM pg_namespace"
          + " WHERE oid = o.namespace OFFSET 0) s WHERE o.oid >= "
          + FIRST_USER_OID
          + ")"
          + " FROM unnest(?::text[]) w (word)";

  /** It includes the search path, which decides what routines a name can mean. */
  private static final String CASTS =
      "SELECT 'casts', concat((SELECT "
          + SUM
          + " FROM pg_cast WHERE oid >= "
          + FIRST_USER_OID
          + "), schemas) FROM path";

  private static final String ALL =
      "WITH " + PATH + " " + RELATIONS + " UNION ALL " + CODE + " UNION ALL " + CASTS;

  private final CatalogReader reader;
  private final PostgresSettings settings;

  CatalogVersions(CatalogReader reader, PostgresSettings settings) {
    this.reader = reader;
    this.settings = settings;
  }

  /** A relation's version starts with its OID and a space. */
  Map<Object, String> read(Set<List<String>> relations, Set<Reference> references)
      throws SQLException {
    List<List<String>> names = new ArrayList<>(relations);
    Map<String, String> rows = new HashMap<>();
    reader.list(
        ALL,
        row ->
            rows.put(row.getString(1), Objects.toString(row.getString(2), Versioned.ABSENT))
                == null,
        settings.state().searchPath,
        names.stream()
            .map(name -> name.size() > 1 ? name.get(name.size() - 2) : "")
            .toArray(String[]::new),
        names.stream().map(name -> name.get(name.size() - 1)).toArray(String[]::new),
        wordsOf(references));
    Map<Object, String> versions = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      List<String> name = names.get(i);
      boolean here = name.size() < 3 || name.get(0).equals(settings.database().databaseName);
      versions.put(name, rows.getOrDefault(here ? String.valueOf(i + 1) : "", Versioned.ABSENT));
    }
    for (Reference reference : references) {
      String key =
          reference.kind() == Reference.Kind.CAST ? "casts" : "code " + reference.name().name();
      versions.put(reference, rows.getOrDefault(key, Versioned.ABSENT));
    }
    return versions;
  }

  static String[] wordsOf(Set<Reference> references) {
    return references.stream()
        .filter(reference -> reference.kind() != Reference.Kind.CAST)
        .map(reference -> reference.name().name())
        .distinct()
        .toArray(String[]::new);
  }
}

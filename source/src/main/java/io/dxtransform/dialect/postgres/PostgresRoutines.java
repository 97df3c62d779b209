package io.dxtransform.dialect.postgres;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Reference;
import io.dxtransform.catalog.Routine;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Finds the functions, operators, casts and types that a word can mean. The server picks among
 * overloads by types that we do not know, so every overload counts.
 */
final class PostgresRoutines {
  private static final String USER_MADE = ".oid >= " + CatalogVersions.FIRST_USER_OID;

  /** Whether the pg_proc row {@code f} is written in C or built into the server. */
  private static final String COMPILED = "f.prolang IN (12, 13)";

  /**
   * The call of {@code f}, unless only the server can call it, in which case a superuser made it.
   */
  private static final String CALL =
      "CASE WHEN NOT 'internal'::regtype = ANY (f.proargtypes) THEN f.oid::regproc || '()' END";

  /** These compute on their arguments, even where they do not declare that. */
  private static final Pattern HARMLESS_EXTENSIONS =
      Pattern.compile(
          "pgcrypto|uuid-ossp|citext|pg_trgm|hstore|unaccent|fuzzystrmatch|ltree|intarray|cube"
              + "|earthdistance|vector");

  /** What a function may set for its own duration. */
  private static final Pattern HARMLESS_SETTING =
      Pattern.compile(
          "(search_path|work_mem|enable_\\w+|jit\\w*|\\w+_timeout|\\w+_cost|max_parallel\\w+"
              + "|timezone|datestyle|intervalstyle|extra_float_digits|row_security"
              + "|plan_cache_mode|lc_\\w+)=.*|client_min_messages=(notice|warning|error)",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  // Each part gives: kind, word, schema's OID, name, whether users made it, signature, body,
  // language, whether it is trusted or overloads, operand types, and settings or extension.
  private static final String FUNCTIONS =
      "SELECT CASE WHEN p.pronargs - p.pronargdefaults <= 1 AND p.pronargs > 0"
          + " THEN 'ATTRIBUTE' ELSE 'CALL' END, word, p.pronamespace, p.proname::text,"
          + " concat_ws(', ', pg_get_function_arguments(p.oid), pg_get_function_result(p.oid),"
          + (" (SELECT string_agg(concat_ws(', ', " + CALL + ", aggtranstype::regtype), ', ')")
          + " FROM pg_aggregate JOIN pg_proc f ON f.oid IN (aggtransfn, aggfinalfn, aggcombinefn,"
          + " aggmtransfn, aggminvtransfn, aggmfinalfn,"
          + " (SELECT oprcode FROM pg_operator WHERE oid = aggsortop)) WHERE aggfnoid = p.oid)),"
          + " %s, CASE WHEN p.prokind = 'a' THEN 'aggregate' ELSE l.lanname::text END,"
          + " p.provolatile = 'i', p.proconfig,"
          + " (SELECT e.extname::text FROM pg_depend d JOIN pg_extension e ON e.oid = d.refobjid"
          + " WHERE d.classid = 'pg_proc'::regclass AND d.objid = p.oid AND d.deptype = 'e')"
          + " FROM words JOIN pg_proc p ON p.proname = word::name"
          + (" JOIN pg_language l ON l.oid = p.prolang WHERE p" + USER_MADE);

  private static final String BUILT_INS =
      "SELECT DISTINCT 'BUILT_IN_FUNCTION', word, pronamespace, proname::text,"
          + " '', '', '', pronargs - pronargdefaults <= 1 AND pronargs > 0, NULL::text[], NULL"
          + (" FROM words JOIN pg_proc p ON proname = word::name WHERE NOT p" + USER_MADE)
          + " UNION ALL SELECT DISTINCT 'BUILT_IN_OPERATOR', word, oprnamespace, oprname::text,"
          + " '', '', '', false, NULL::text[], NULL"
          + (" FROM words JOIN pg_operator o ON oprname = word::name WHERE NOT o" + USER_MADE);

  /**
   * A comparison of two users' types never wins over a built-in one unless a value has such a type.
   * The planner may put an operator's commutator or negator in its place.
   */
  private static final String OPERATORS =
      "SELECT 'OPERATOR', word, o.oprnamespace, o.oprname::text,"
          + " concat_ws(', ', nullif(o.oprleft, 0)::regtype, nullif(o.oprright, 0)::regtype, fs.calls),"
          + " '', '', fs.interpreted,"
          + " CASE WHEN o.oprname IN ('=', '<>', '<', '<=', '>', '>=') AND NOT EXISTS (SELECT FROM pg_type t"
          + (" WHERE t.oid IN (o.oprleft, o.oprright) AND (NOT t"
              + USER_MADE
              + " OR t.typtype = 'd'")
          + " OR t.typcategory = 'A' OR t.typispreferred OR EXISTS (SELECT FROM pg_cast"
          + " WHERE casttarget = t.oid AND castcontext = 'i')))"
          + " THEN ARRAY(SELECT typname::text FROM pg_type WHERE oid IN (o.oprleft, o.oprright)) END, NULL"
          + " FROM words JOIN pg_operator o ON o.oprname = word::name,"
          + (" LATERAL (SELECT string_agg(" + CALL + ", ', '), bool_or(NOT " + COMPILED + ")")
          + " FROM pg_operator k JOIN pg_proc f ON f.oid = k.oprcode"
          + " WHERE k.oid IN (o.oid, o.oprcom, o.oprnegate)) fs (calls, interpreted)"
          + (" WHERE o" + USER_MADE);

  /** A type leads to the types it is made of, to its checks, and to the functions that order it. */
  private static final String TYPES =
      "SELECT 'TYPE', word, t.typnamespace, t.typname::text, (SELECT string_agg(part, ', ') FROM ("
          + "SELECT refobjid::regtype::text FROM pg_depend WHERE classid = 'pg_type'::regclass"
          + " AND objid = t.oid AND refclassid = 'pg_type'::regclass"
          + " UNION SELECT atttypid::regtype::text FROM pg_attribute a WHERE attrelid = t.typrelid"
          + (" AND atttypid >= " + CatalogVersions.FIRST_USER_OID)
          + " UNION SELECT pg_get_expr(conbin, 0) FROM pg_constraint"
          + " WHERE conrelid = 0 AND contypid = t.oid"
          + (" UNION SELECT " + CALL + " FROM pg_proc f WHERE NOT " + COMPILED + " AND f.oid IN (")
          + "SELECT refobjid FROM pg_depend WHERE classid = 'pg_type'::regclass AND objid = t.oid"
          + " AND refclassid = 'pg_proc'::regclass"
          + " UNION ALL SELECT amproc FROM pg_amproc WHERE amproclefttype = t.oid"
          + " UNION ALL SELECT oprcode FROM pg_amop JOIN pg_operator o ON o.oid = amopopr"
          + " WHERE amoplefttype = t.oid)) parts (part)), '', '', false, NULL, NULL"
          + (" FROM words JOIN pg_type t ON t.typname = word::name WHERE t" + USER_MADE);

  /** A cast from a user's type needs such a value, and a cast to one needs a use of that type. */
  private static final String CASTS =
      "SELECT CASE k.castcontext WHEN 'i' THEN 'IMPLICIT_CAST' ELSE 'CAST' END, '',"
          + (" f.pronamespace, f.proname::text, " + CALL + ", '', '', NOT " + COMPILED + ",")
          + " ARRAY(SELECT coalesce(e.typname, t.typname)::text FROM pg_type t"
          + " LEFT JOIN pg_type e ON e.oid = t.typelem AND t.typcategory = 'A'"
          + (" WHERE t.oid IN (k.castsource, k.casttarget) AND t" + USER_MADE)
          + " ORDER BY t.oid <> k.castsource LIMIT 1), NULL"
          + (" FROM pg_cast k JOIN pg_proc f ON f.oid = k.castfunc WHERE ? AND k" + USER_MADE);

  private static final String RELATIONS =
      "SELECT 'RELATION', word, relnamespace, relname::text, '', '', '', false, NULL, NULL"
          + " FROM words JOIN pg_class ON relname = word::name"
          + " WHERE relkind NOT IN ('i', 'I', 'c') AND relpersistence <> 't'";

  private final CatalogReader reader;
  private final PostgresSettings settings;
  private final String sql;

  PostgresRoutines(CatalogReader reader, PostgresSettings settings, int version) {
    this.reader = reader;
    this.settings = settings;
    String body = version >= 14 ? "coalesce(pg_get_function_sqlbody(p.oid), p.prosrc)" : "p.prosrc";
    sql =
        "WITH words (word) AS (SELECT unnest(?::text[]))"
            + " SELECT x.*, (SELECT nspname FROM pg_namespace WHERE oid = x.namespace) FROM ("
            + String.join(
                " UNION ALL ",
                String.format(FUNCTIONS, body),
                BUILT_INS,
                OPERATORS,
                TYPES,
                CASTS,
                RELATIONS)
            + ") x (kind, word, namespace)";
  }

  Map<Reference, List<Routine>> resolve(Set<Reference> references) throws SQLException {
    boolean casts = references.stream().anyMatch(each -> each.kind() == Reference.Kind.CAST);
    Map<String, List<Candidate>> byWord =
        reader.list(sql, Candidate::new, CatalogVersions.wordsOf(references), casts).stream()
            .collect(Collectors.groupingBy(candidate -> candidate.word));
    List<String> path =
        byWord.isEmpty()
            ? Collections.emptyList()
            : reader.list(
                "WITH " + CatalogVersions.PATH + " SELECT unnest(schemas) FROM path",
                row -> row.getString(1),
                settings.state().searchPath);
    Map<Reference, List<Routine>> found = new HashMap<>();
    for (Reference reference : references) {
      String word = reference.kind() == Reference.Kind.CAST ? "" : reference.name().name();
      found.put(
          reference,
          byWord.getOrDefault(word, Collections.emptyList()).stream()
              .filter(
                  candidate ->
                      candidate.fits(reference) && isFound(candidate.name, reference, path))
              .map(candidate -> candidate.routine(settings.sharesLogin()))
              .filter(Objects::nonNull)
              .collect(Collectors.toList()));
    }
    return found;
  }

  /** A routine's body, and a session behind a pooler, may run under any search path. */
  private boolean isFound(Name name, Reference reference, List<String> path) {
    String schema = reference.name().schema();
    if (!schema.isEmpty()) {
      // The server cuts a long name, and pg_temp stands for pg_temp_3 and the like.
      return name.schema().equals(schema)
          || (schema.length() > 15 && schema.startsWith(name.schema()))
          || (schema.equals("pg_temp") && name.schema().startsWith("pg_temp_"));
    }
    return reference.kind() == Reference.Kind.CAST
        || !reference.home().isEmpty()
        || settings.isPooled()
        || path.contains(name.schema());
  }

  /** One row of the query. */
  private static final class Candidate {
    final String word;
    final Name name;
    private final String kind;
    private final String signature;
    private final String body;
    private final String language;
    private final boolean flag;
    private final List<String> list;
    private final @Nullable String extension;

    Candidate(ResultSet row) throws SQLException {
      kind = row.getString(1);
      word = row.getString(2);
      name = new Name(row.getString(11), row.getString(4));
      signature = Objects.toString(row.getString(5), "");
      body = Objects.toString(row.getString(6), "");
      language = row.getString(7);
      flag = row.getBoolean(8);
      java.sql.Array array = row.getArray(9);
      list = array == null ? Collections.emptyList() : Arrays.asList((String[]) array.getArray());
      extension = row.getString(10);
    }

    boolean fits(Reference reference) {
      switch (reference.kind()) {
        case CALL:
          return kind.matches("CALL|ATTRIBUTE|BUILT_IN_FUNCTION|TYPE");
        case ATTRIBUTE:
          return kind.matches("ATTRIBUTE|TYPE") || (kind.equals("BUILT_IN_FUNCTION") && flag);
        case CAST:
          return kind.equals("IMPLICIT_CAST") || reference.equals(Reference.ALL_CASTS);
        default:
          return kind.endsWith(reference.kind().name());
      }
    }

    /** Null for a harmless built-in. */
    @Nullable Routine routine(boolean sharesLogin) {
      Routine declared = new Routine(name, Routine.Form.DECLARATION, "").withSignature(signature);
      switch (kind) {
        case "BUILT_IN_FUNCTION":
          if (sharesLogin && name.name().matches("inet_(server|client)_(addr|port)")) {
            return new Routine(name, Routine.Form.OPAQUE, "a way to learn the source's address");
          }
          return PostgresDialect.BUILT_INS.allowsFunction(name.name())
              ? null
              : PostgresDialect.BUILT_INS.allowsFunctionWithWrites(name.name())
                  ? new Routine(name, Routine.Form.WRITING, "")
                  : Routine.unlisted(name);
        case "BUILT_IN_OPERATOR":
          return PostgresDialect.OPERATORS.has(name.name()) ? null : Routine.unlisted(name);
        case "OPERATOR":
          return declared
              .onlyFor(list)
              .overloading(flag && PostgresDialect.OPERATORS.has(name.name()));
        case "IMPLICIT_CAST":
        case "CAST":
          return declared.onlyFor(list).overloading(flag && kind.equals("IMPLICIT_CAST"));
        case "TYPE":
          return declared.asType();
        case "RELATION":
          return new Routine(name, Routine.Form.RELATION, "");
        default:
          return isTrusted() ? declared : function();
      }
    }

    /** Only a superuser can install compiled code, so an extension's IMMUTABLE is believed. */
    private boolean isTrusted() {
      boolean compiled = language.matches("c|internal");
      return language.equals("aggregate")
          || (extension != null && HARMLESS_EXTENSIONS.matcher(extension).matches())
          || (compiled && flag && extension != null)
          || (language.equals("internal")
              && (PostgresDialect.BUILT_INS.allowsFunction(body)
                  || body.matches("(multi)?range_constructor\\d")));
    }

    private Routine function() {
      if (!language.matches("sql|plpgsql")) {
        return new Routine(name, Routine.Form.OPAQUE, "a function in the language " + language);
      }
      for (String setting : list) {
        if (!HARMLESS_SETTING.matcher(setting).matches()) {
          return new Routine(
              name,
              Routine.Form.OPAQUE,
              "a function that sets " + StringUtils.substringBefore(setting, "="));
        }
      }
      return new Routine(
              name, language.equals("sql") ? Routine.Form.SQL : Routine.Form.PLPGSQL, body)
          .withSignature(signature)
          .overloading(PostgresDialect.BUILT_INS.allowsFunction(name.name()));
    }
  }
}

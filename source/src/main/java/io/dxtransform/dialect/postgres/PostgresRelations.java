package io.dxtransform.dialect.postgres;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Describes any number of relations in at most four queries. */
final class PostgresRelations {
  private static final String FIRST_USER_OID = CatalogVersions.FIRST_USER_OID;
  private static final String RELATIONS =
      "SELECT c.oid, n.nspname, c.relname, c.relkind, c.oid >= "
          + FIRST_USER_OID
          + ", CASE WHEN c.relkind IN ('v', 'm') AND c.oid >= "
          + FIRST_USER_OID
          + " THEN pg_get_viewdef(c.oid) END, c.reloptions::text, c.relrowsecurity,"
          + " c.relhassubclass OR (SELECT true FROM pg_inherits WHERE inhrelid = c.oid LIMIT 1),"
          + " ARRAY(SELECT pg_get_expr(polqual, polrelid) FROM pg_policy WHERE polrelid = c.oid"
          + " AND polqual IS NOT NULL AND row_security_active(polrelid))"
          + " FROM unnest(?::oid[]) x (oid), LATERAL (SELECT * FROM pg_class"
          + " WHERE oid = x.oid OFFSET 0) c JOIN pg_namespace n ON n.oid = c.relnamespace";

  /** A domain counts as its base type, as it does to pgjdbc. Reading a value runs no check. */
  private static final String COLUMNS =
      "WITH RECURSIVE a AS (SELECT t.*, atttypid AS declared FROM unnest(?::oid[]) x (oid),"
          + " LATERAL (SELECT attrelid, attnum, attname, attnotnull, attcollation, %s::text AS generation,"
          + " atttypid, atttypmod FROM pg_attribute"
          + " WHERE attrelid = x.oid AND attnum > 0 AND NOT attisdropped OFFSET 0) t"
          + " UNION ALL SELECT attrelid, attnum, attname, attnotnull, attcollation, generation,"
          + " typbasetype, typtypmod, declared FROM a, LATERAL (SELECT typbasetype, typtypmod"
          + " FROM pg_type WHERE oid = atttypid AND typtype = 'd' OFFSET 0) d)"
          + " SELECT attrelid, attname, attnotnull, typname, typcategory,"
          + " format_type(atttypid, atttypmod), atttypmod,"
          + " (SELECT collnamespace::regnamespace || '.' || quote_ident(collname) FROM pg_collation"
          + " WHERE oid = attcollation AND collname <> 'default'),"
          + " (SELECT attnum = ANY (conkey) FROM pg_constraint"
          + " WHERE conrelid = attrelid AND contype = 'p'),"
          + " CASE WHEN typcategory = 'E' THEN"
          + " ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = atttypid) END,"
          + " has_column_privilege(attrelid, attnum, 'SELECT'), generation,"
          + " (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef"
          + " WHERE generation <> '' AND adrelid = attrelid AND adnum = attnum),"
          + (" (SELECT nspname FROM pg_namespace WHERE oid = typnamespace AND atttypid >= "
              + FIRST_USER_OID
              + ")")
          + " FROM a, LATERAL (SELECT typname, typcategory, typnamespace FROM pg_type"
          + " WHERE oid = atttypid AND typtype <> 'd' OFFSET 0) t ORDER BY attrelid, attnum";

  /** Each child and parent below the given relations, and above any of those. */
  private static final String FAMILIES =
      "WITH RECURSIVE down (oid) AS (SELECT unnest(?::oid[]) UNION"
          + " SELECT inhrelid FROM down JOIN pg_inherits ON inhparent = oid),"
          + " up (oid) AS (TABLE down UNION"
          + " SELECT inhparent FROM up JOIN pg_inherits ON inhrelid = oid)"
          + " SELECT cn.nspname, c.relname, pn.nspname, p.relname, c.relkind = 'f'"
          + " FROM up JOIN pg_inherits ON inhrelid = up.oid"
          + " JOIN pg_class c ON c.oid = inhrelid JOIN pg_namespace cn ON cn.oid = c.relnamespace"
          + " JOIN pg_class p ON p.oid = inhparent JOIN pg_namespace pn ON pn.oid = p.relnamespace"
          + " ORDER BY 3 DESC, 4 DESC";

  private static final Pattern BARRIER = option("security_barrier");
  private static final Pattern INVOKER = option("security_invoker");

  private final CatalogReader reader;
  private final String columns;

  PostgresRelations(CatalogReader reader, int version) {
    this.reader = reader;
    this.columns = String.format(COLUMNS, version >= 12 ? "attgenerated" : "''");
  }

  private static Pattern option(String name) {
    return Pattern.compile(name + "=(t|y|on|1)", Pattern.CASE_INSENSITIVE);
  }

  List<Relation> load(List<String> oids) throws SQLException {
    if (oids.isEmpty()) {
      return Collections.emptyList();
    }
    Map<String, PendingRelation> drafts = new LinkedHashMap<>();
    for (PendingRelation draft : reader.list(RELATIONS, PendingRelation::new, array(oids))) {
      drafts.put(draft.oid, draft);
    }
    String found = array(drafts.keySet());
    for (Attribute column : reader.list(columns, Attribute::new, found)) {
      Objects.requireNonNull(drafts.get(column.table)).columns.add(column);
    }
    InheritanceGraph families = new InheritanceGraph();
    if (drafts.values().stream().anyMatch(draft -> draft.inherits)) {
      reader.list(FAMILIES, Inheritance::new, found).forEach(families::add);
    }
    return drafts.values().stream()
        .map(draft -> draft.finish(families))
        .collect(Collectors.toList());
  }

  private static String array(Collection<String> oids) {
    return "{" + String.join(",", oids) + "}";
  }

  /** A row of pg_inherits. */
  private static final class Inheritance {
    final Name child;
    final Name parent;
    final boolean foreignChild;

    Inheritance(ResultSet row) throws SQLException {
      child = new Name(row.getString(1), row.getString(2));
      parent = new Name(row.getString(3), row.getString(4));
      foreignChild = row.getBoolean(5);
    }
  }

  /** Which tables inherit from which. */
  private static final class InheritanceGraph {
    final Map<Name, List<Name>> parents = new HashMap<>();
    final Map<Name, List<Name>> children = new HashMap<>();
    final Set<Name> foreign = new HashSet<>();

    void add(Inheritance tie) {
      parents.computeIfAbsent(tie.child, key -> new ArrayList<>()).add(tie.parent);
      children.computeIfAbsent(tie.parent, key -> new ArrayList<>()).add(tie.child);
      if (tie.foreignChild) {
        foreign.add(tie.child);
      }
    }

    /** All that can be reached from some tables in one or more steps, the nearest first. */
    static List<Name> reach(List<Name> from, Map<Name, List<Name>> steps) {
      Set<Name> reached = new LinkedHashSet<>();
      for (Deque<Name> pending = new ArrayDeque<>(from); !pending.isEmpty(); ) {
        steps.getOrDefault(pending.remove(), Collections.emptyList()).stream()
            .filter(reached::add)
            .forEach(pending::add);
      }
      return new ArrayList<>(reached);
    }
  }

  /** A row of pg_attribute. */
  private static final class Attribute {
    final String table;
    final Field field;
    final @Nullable String collation;
    final boolean inKey;
    final boolean readable;
    final boolean virtual;
    final @Nullable String expression;
    final @Nullable Name userType;

    Attribute(ResultSet row) throws SQLException {
      table = row.getString(1);
      String category = row.getString(5);
      FieldType type =
          PostgresTypes.of(row.getString(4), category, row.getString(6), row.getInt(7));
      if (category.equals("E")) {
        type = type.withLabels(Arrays.asList((String[]) row.getArray(10).getArray()));
      }
      field = new Field(row.getString(2), type, !row.getBoolean(3));
      collation = row.getString(8);
      inKey = row.getBoolean(9);
      readable = row.getBoolean(11);
      virtual = row.getString(12).equals("v");
      expression = row.getString(13);
      userType = row.getString(14) == null ? null : new Name(row.getString(14), row.getString(4));
    }
  }

  /** A row of pg_class that waits for its columns. */
  private static final class PendingRelation {
    final String oid;
    final boolean inherits;
    final List<Attribute> columns = new ArrayList<>();
    private final Name name;
    private final String kind;
    private final boolean userMade;
    private final String definition;
    private final String options;
    private final boolean rowSecurity;
    private final List<String> policies;

    PendingRelation(ResultSet row) throws SQLException {
      oid = row.getString(1);
      name = new Name(row.getString(2), row.getString(3));
      kind = row.getString(4);
      userMade = row.getBoolean(5);
      definition = StringUtils.stripEnd(Objects.toString(row.getString(6), ""), ";");
      options = Objects.toString(row.getString(7), "");
      rowSecurity = row.getBoolean(8);
      inherits = row.getBoolean(9);
      policies = Arrays.asList((String[]) row.getArray(10).getArray());
    }

    Relation finish(InheritanceGraph families) {
      Relation relation = withColumns();
      relation.policies().addAll(policies);
      relation.secured(
          BARRIER.matcher(options).find(), INVOKER.matcher(options).find(), rowSecurity);
      List<Name> self = Collections.singletonList(name);
      List<Name> below = InheritanceGraph.reach(self, families.children);
      relation.ancestors().addAll(InheritanceGraph.reach(self, families.parents));
      Collections.reverse(relation.ancestors());
      relation.kin().addAll(below);
      relation.kin().addAll(InheritanceGraph.reach(below, families.parents));
      if (!userMade) {
        return relation.asSystem(PostgresDialect.BUILT_INS.allowsRelation(name));
      } else if (!Collections.disjoint(families.foreign, below)) {
        return relation.is(
            Relation.Nature.OPAQUE, "a table with a foreign table among its children");
      }
      switch (kind) {
        case "r":
        case "p":
        case "S":
          return relation;
        case "v":
          return relation.is(Relation.Nature.VIEW, definition);
        case "m":
          return relation.is(Relation.Nature.SNAPSHOT, definition);
        default:
          return relation.is(
              Relation.Nature.OPAQUE, kind.equals("f") ? "a foreign table" : "no plain table");
      }
    }

    private Relation withColumns() {
      List<Field> fields =
          columns.stream().map(column -> column.field).collect(Collectors.toList());
      List<Integer> key =
          IntStream.range(0, fields.size())
              .filter(i -> columns.get(i).inKey)
              .boxed()
              .collect(Collectors.toList());
      if (!key.stream().allMatch(i -> columns.get(i).readable)) {
        // A key that the login cannot read is of no use to our own SQL.
        key.clear();
      }
      Relation relation = new Relation(new Table(name.schema(), name.name(), fields, key));
      for (int i = 0; i < fields.size(); i++) {
        Attribute column = columns.get(i);
        if (column.collation != null) {
          relation.collations().put(i, column.collation);
        }
        if (column.expression != null) {
          relation.generated().put(i, column.expression);
        }
        if (column.userType != null) {
          relation.columnTypes().add(column.userType);
        }
        relation.virtual().set(i, column.virtual);
      }
      return relation;
    }
  }
}

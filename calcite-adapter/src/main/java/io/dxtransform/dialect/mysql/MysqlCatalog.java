package io.dxtransform.dialect.mysql;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.JdbcCatalog;
import io.dxtransform.dialect.Name;
import io.dxtransform.dialect.Relation;
import io.dxtransform.dialect.Routine;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Table;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads information_schema, whose look-ups by name follow the server's own rules of case. */
final class MysqlCatalog extends JdbcCatalog {
  /** Lifts whatever sql_select_limit a driver's setMaxRows left behind. */
  static final String ALL_ROWS = " LIMIT 18446744073709551615";

  private static final String SYSTEM_SCHEMAS = "information_schema|mysql|performance_schema|sys";
  private static final String THIS_TABLE = " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";

  /** The system tables that hold no samples, index words, lock data or statement text. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "information_schema\\.(?!column_statistics|processlist|optimizer_trace|query_cache"
              + "|innodb_(ft_|lock|trx|buffer_page)|rocksdb|user_variables).*"
              + "|performance_schema\\.(global|session)_(variables|status)"
              + "|mysql\\.(user|db|proc|func|help_.*|time_zone.*|.*_priv|roles_mapping)",
          Pattern.CASE_INSENSITIVE);

  private static final Pattern OWN_ROWS =
      Pattern.compile(
          "InnoDB|MyISAM|Aria|MEMORY|CSV|ARCHIVE|BLACKHOLE|RocksDB|TokuDB|ndbcluster|Columnstore"
              + "|S3|SEQUENCE",
          Pattern.CASE_INSENSITIVE);

  MysqlCatalog(Dialect dialect) {
    super(dialect);
  }

  @Override
  public List<Name> names() throws SQLException {
    return queries.names(
        "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA NOT IN ('"
            + SYSTEM_SCHEMAS.replace("|", "', '")
            + "')"
            + ALL_ROWS);
  }

  @Override
  public @Nullable Relation find(List<String> parts) throws SQLException {
    String schema = parts.size() > 1 ? parts.get(parts.size() - 2) : database();
    String table = parts.get(parts.size() - 1);
    if (schema.equalsIgnoreCase("information_schema")) {
      // MySQL takes these names in any case, but lists them in one.
      schema = "information_schema";
      table = table.toUpperCase(Locale.ROOT);
    }
    List<String[]> found =
        queries.list(
            "SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE, COALESCE(ENGINE, '')"
                + " FROM information_schema.TABLES"
                + THIS_TABLE
                + ALL_ROWS,
            row ->
                new String[] {
                  row.getString(1), row.getString(2), row.getString(3), row.getString(4)
                },
            schema,
            table);
    found.removeIf(row -> row[2].equals("TEMPORARY"));
    if (found.size() != 1) {
      return null;
    }
    Name name = new Name(found.get(0)[0], found.get(0)[1]);
    Relation relation = columnsOf(name);
    if (name.schema().toLowerCase(Locale.ROOT).matches(SYSTEM_SCHEMAS)) {
      return HARMLESS.matcher(name.toString()).matches()
          ? relation.is(Relation.Nature.SYSTEM, "")
          : relation.is(Relation.Nature.OPAQUE, "a system table that can hold raw values");
    } else if (found.get(0)[2].equals("VIEW")) {
      return view(relation, name);
    }
    String engine = found.get(0)[3];
    return OWN_ROWS.matcher(engine).matches()
        ? relation
        : relation.is(Relation.Nature.OPAQUE, "a table of the engine " + engine);
  }

  private String database() throws SQLException {
    return queries.text("SELECT DATABASE()");
  }

  private Relation view(Relation relation, Name name) throws SQLException {
    String definition =
        queries.text(
            "SELECT VIEW_DEFINITION FROM information_schema.VIEWS" + THIS_TABLE,
            name.schema(),
            name.name());
    // The catalog stores definitions in three-byte UTF-8, and writes ? for anything beyond.
    boolean faithful =
        definition.indexOf('?') < 0
            && (definition.indexOf('\\') < 0 || dialect.settings().backslashEscapes());
    return definition.isEmpty() || !faithful
        ? relation.is(Relation.Nature.OPAQUE, "a view whose definition this session cannot read")
        : relation.is(Relation.Nature.VIEW, definition);
  }

  private Relation columnsOf(Name name) throws SQLException {
    List<Field> fields = new ArrayList<>();
    List<Integer> key = new ArrayList<>();
    List<Field> unreadable = new ArrayList<>();
    List<String> invisible = new ArrayList<>();
    Map<Integer, String> collations = new HashMap<>();
    queries.list(
        "SELECT COLUMN_NAME, DATA_TYPE, COLUMN_TYPE,"
            + " COALESCE(CHARACTER_MAXIMUM_LENGTH, NUMERIC_PRECISION, 0),"
            + " COALESCE(NUMERIC_SCALE, DATETIME_PRECISION, 0), IS_NULLABLE, COLLATION_NAME,"
            + " COLUMN_KEY, ORDINAL_POSITION, EXTRA LIKE '%INVISIBLE%' FROM information_schema.COLUMNS"
            + THIS_TABLE
            + " ORDER BY ORDINAL_POSITION"
            + ALL_ROWS,
        row -> {
          // Columns that the user may not read are not listed, but a step's index counts them.
          while (fields.size() + invisible.size() + 1 < row.getInt(9)) {
            unreadable.add(new Field("dx_unreadable_" + fields.size(), FieldType.text(1), true));
            fields.add(unreadable.get(unreadable.size() - 1));
          }
          if (row.getBoolean(10)) {
            return invisible.add(row.getString(1));
          }
          if (row.getString(7) != null) {
            collations.put(fields.size(), row.getString(7));
          }
          if ("PRI".equals(row.getString(8))) {
            key.add(fields.size());
          }
          FieldType type =
              MysqlTypes.of(row.getString(2), row.getString(3), row.getLong(4), row.getInt(5));
          return fields.add(new Field(row.getString(1), type, row.getString(6).equals("YES")));
        },
        name.schema(),
        name.name());
    if (!unreadable.isEmpty()) {
      // We may have seen only a part of it.
      key.clear();
    }
    Relation relation = new Relation(new Table(name.schema(), name.name(), fields, key));
    relation.collations().putAll(collations);
    String usual =
        queries.text(
            "SELECT TABLE_COLLATION FROM information_schema.TABLES" + THIS_TABLE,
            name.schema(),
            name.name());
    if (!usual.isEmpty()) {
      relation.collations().put(Relation.ANY_OTHER_FIELD, usual);
    }
    return relation;
  }

  /**
   * The server matches routine names without regard to case or accents, so it does the matching.
   */
  @Override
  public List<Routine> untrusted(@Nullable Set<String> names) throws SQLException {
    String stored =
        "SELECT ROUTINE_SCHEMA, %s, ROUTINE_SCHEMA = DATABASE() FROM information_schema.ROUTINES"
            + " WHERE %s"
            + ALL_ROWS;
    if (names == null) {
      String sql = String.format(stored, "ROUTINE_NAME", "ROUTINE_SCHEMA NOT IN ('sys', 'mysql')");
      return queries.list(sql, MysqlCatalog::routine);
    }
    List<Routine> found = new ArrayList<>();
    for (String name : names) {
      String sql = String.format(stored, "?", "ROUTINE_NAME = ?");
      found.addAll(queries.list(sql, MysqlCatalog::routine, name, name));
      if (name.matches("(?i)load_file|sys_(exec|eval)|spider_.*sql")) {
        String nature = "a function that reads files or runs commands";
        found.add(new Routine(Routine.Use.CALL, new Name("", name), true, nature));
      }
    }
    return found;
  }

  private static Routine routine(ResultSet row) throws SQLException {
    Name name = new Name(row.getString(1), row.getString(2));
    return new Routine(Routine.Use.CALL, name, row.getBoolean(3), "a stored routine");
  }

  /** The catalog hides triggers from a user who lacks the TRIGGER right. */
  @Override
  public boolean runsCodeOnWrite(Name name) throws SQLException {
    String sql =
        "SELECT TRIGGER_NAME FROM information_schema.TRIGGERS"
            + " WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ?";
    return !queries.text(sql, name.schema(), name.name()).isEmpty();
  }

  @Override
  public List<Name> cascades(Name name) throws SQLException {
    return queries.names(
        "SELECT CONSTRAINT_SCHEMA, TABLE_NAME FROM information_schema.REFERENTIAL_CONSTRAINTS"
            + " WHERE UNIQUE_CONSTRAINT_SCHEMA = ? AND REFERENCED_TABLE_NAME = ?"
            + " AND (UPDATE_RULE NOT IN ('RESTRICT', 'NO ACTION')"
            + " OR DELETE_RULE NOT IN ('RESTRICT', 'NO ACTION'))"
            + ALL_ROWS,
        name.schema(),
        name.name());
  }
}

package io.dxtransform.dialect.mysql;

import io.dxtransform.catalog.ForeignKey;
import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Reference;
import io.dxtransform.catalog.Relation;
import io.dxtransform.catalog.Routine;
import io.dxtransform.catalog.Versioned;
import io.dxtransform.database.ColumnDigests;
import io.dxtransform.database.JdbcCatalog;
import io.dxtransform.database.Queries;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Table;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * Reads information_schema, whose look-ups by name follow the server's own rules of case. It shows
 * a login only what that login has a right on, so what it leaves out may still exist.
 */
final class MysqlCatalog extends JdbcCatalog {
  private static final String SYSTEM_SCHEMAS = "information_schema|mysql|performance_schema|sys";
  private static final String USERS_SCHEMAS =
      " NOT IN ('" + SYSTEM_SCHEMAS.replace("|", "', '") + "')";
  private static final String THIS_TABLE = " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";

  private static final Pattern OWN_ROWS =
      Pattern.compile(
          "InnoDB|MyISAM|Aria|MEMORY|CSV|ARCHIVE|BLACKHOLE|RocksDB|TokuDB|ndbcluster|Columnstore"
              + "|S3|SEQUENCE",
          Pattern.CASE_INSENSITIVE);

  private static final String COLUMNS =
      "SELECT COLUMN_NAME, DATA_TYPE, COLUMN_TYPE,"
          + " COALESCE(CHARACTER_MAXIMUM_LENGTH, NUMERIC_PRECISION, 0),"
          + " COALESCE(NUMERIC_SCALE, DATETIME_PRECISION, 0), IS_NULLABLE, COLLATION_NAME,"
          + " COLUMN_KEY, EXTRA, GENERATION_EXPRESSION FROM information_schema.COLUMNS"
          + THIS_TABLE
          + " ORDER BY EXTRA LIKE '%INVISIBLE%', ORDINAL_POSITION";

  /** Grants that come through a role are not listed, so such a login counts as lacking them. */
  private static final String TRIGGER_RIGHT =
      "SELECT 1 FROM (SELECT GRANTEE, PRIVILEGE_TYPE FROM information_schema.USER_PRIVILEGES"
          + " UNION SELECT GRANTEE, PRIVILEGE_TYPE FROM information_schema.SCHEMA_PRIVILEGES"
          + " WHERE ? LIKE TABLE_SCHEMA"
          + " UNION SELECT GRANTEE, PRIVILEGE_TYPE FROM information_schema.TABLE_PRIVILEGES"
          + THIS_TABLE
          + ") g WHERE PRIVILEGE_TYPE = 'TRIGGER'"
          + " AND CAST(REPLACE(GRANTEE, '''', '') AS BINARY) = CAST(CURRENT_USER() AS BINARY)";

  private final SideSession side;
  private final MysqlRoutines routines;
  private final boolean mariaDb;

  MysqlCatalog(Dialect dialect, Connection connection, SideSession side, boolean mariaDb) {
    super(dialect, connection, new Queries(side));
    this.side = side;
    this.mariaDb = mariaDb;
    this.routines = new MysqlRoutines(dialect, side);
  }

  @Override
  public List<Name> names() throws SQLException {
    return queries.names(
        "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA"
            + USERS_SCHEMAS);
  }

  @Override
  public Map<String, Name> columnNames(List<Name> names) throws SQLException {
    return listedColumnNames(names);
  }

  @Override
  public List<Name> views() throws SQLException {
    return queries.names(
        "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES"
            + " WHERE TABLE_TYPE = 'VIEW' AND TABLE_SCHEMA"
            + USERS_SCHEMAS);
  }

  @Override
  public Map<Name, String> columnVersions(List<Name> names) throws SQLException {
    return ColumnDigests.read(queries, names, "COLUMN_TYPE, COLLATION_NAME, EXTRA");
  }

  @Override
  protected @Nullable Relation load(List<String> parts) throws SQLException {
    String schema =
        parts.size() > 1 ? parts.get(parts.size() - 2) : dialect.settings().currentSchema();
    String table = parts.get(parts.size() - 1);
    if (schema.equalsIgnoreCase("information_schema")) {
      // MySQL takes these names in any case, but lists them in one.
      schema = "information_schema";
      table = table.toUpperCase(Locale.ROOT);
    }
    List<ListedTable> found =
        queries.list(
            "SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE, COALESCE(ENGINE, ''), TABLE_COLLATION"
                + " FROM information_schema.TABLES"
                + THIS_TABLE,
            ListedTable::new,
            schema,
            table);
    if (found.size() != 1) {
      return null;
    }
    ListedTable listed = found.get(0);
    Name name = listed.name;
    Relation relation = columnsOf(name);
    if (listed.collation != null) {
      relation.collations().put(Relation.ANY_OTHER_FIELD, listed.collation);
    }
    if (name.schema().toLowerCase(Locale.ROOT).matches(SYSTEM_SCHEMAS)) {
      // The variables hold the server's address, which a gateway keeps from its users.
      boolean withheld =
          dialect.settings().sharesLogin() && Strings.CI.endsWith(name.name(), "_variables");
      return relation.asSystem(!withheld && MysqlDialect.BUILT_INS.allowsRelation(name));
    } else if (listed.type.equals("VIEW")) {
      return view(relation, name);
    }
    return OWN_ROWS.matcher(listed.engine).matches()
        ? relation
        : relation.is(Relation.Nature.OPAQUE, "a table of the engine " + listed.engine);
  }

  private Relation view(Relation relation, Name name) throws SQLException {
    relation.is(Relation.Nature.OPAQUE_VIEW, "a view whose definition this session cannot read");
    queries.list(
        "SELECT VIEW_DEFINITION, SECURITY_TYPE FROM information_schema.VIEWS" + THIS_TABLE,
        row -> {
          String definition = Objects.toString(row.getString(1), "");
          return isStoredExactly(definition)
              ? relation
                  .is(Relation.Nature.VIEW, definition)
                  .secured(false, row.getString(2).equals("INVOKER"), false)
              : relation;
        },
        name.schema(),
        name.name());
    return relation;
  }

  /** The catalog stores SQL in three-byte UTF-8, and writes ? for anything beyond. */
  private boolean isStoredExactly(String sql) throws SQLException {
    return !sql.isEmpty()
        && sql.indexOf('?') < 0
        && (sql.indexOf('\\') < 0 || dialect.settings().backslashEscapes());
  }

  private Relation columnsOf(Name name) throws SQLException {
    List<ListedColumn> columns =
        queries.list(COLUMNS, ListedColumn::new, name.schema(), name.name());
    Relation relation =
        new Relation(
            new Table(
                name.schema(),
                name.name(),
                columns.stream().map(column -> column.field).collect(Collectors.toList()),
                IntStream.range(0, columns.size())
                    .filter(i -> columns.get(i).inKey)
                    .boxed()
                    .collect(Collectors.toList())));
    for (int i = 0; i < columns.size(); i++) {
      ListedColumn column = columns.get(i);
      if (column.collation != null) {
        relation.collations().put(i, column.collation);
      }
      // MariaDB lists the period of a versioned table as generated from ROW START and ROW END.
      if (column.extra.matches("(VIRTUAL|STORED) GENERATED.*")
          && !column.expression.matches("ROW (START|END)")) {
        relation.generated().put(i, generation(column.expression));
        relation.virtual().set(i, column.extra.startsWith("VIRTUAL"));
      }
      relation.invisible().set(i, column.extra.contains("INVISIBLE"));
    }
    return relation;
  }

  /** MySQL escapes the quotes in it once more, and garbles what is not ASCII. */
  private String generation(String listed) throws SQLException {
    String expression = mariaDb ? listed : listed.replaceAll("\\\\(.)", "$1");
    return isStoredExactly(expression) && (mariaDb || StringUtils.isAsciiPrintable(expression))
        ? expression
        : "";
  }

  @Override
  public Map<Reference, Versioned<List<Routine>>> routines(Set<Reference> references)
      throws SQLException {
    Map<Reference, Versioned<List<Routine>>> found = new HashMap<>();
    for (Reference call : references) {
      found.put(
          call,
          routines.isNative(call)
              ? fixed(MysqlRoutines.ofNative(call.name().name()))
              : defined(routines.stored(call)));
    }
    return found;
  }

  @Override
  public List<Name> functions() throws SQLException {
    return queries.names(
        "SELECT ROUTINE_SCHEMA, ROUTINE_NAME FROM information_schema.ROUTINES"
            + " WHERE ROUTINE_TYPE = 'FUNCTION' AND ROUTINE_SCHEMA"
            + USERS_SCHEMAS);
  }

  @Override
  public String tableDefinition(Name name) throws SQLException {
    return queries.list("SHOW CREATE TABLE " + dialect.quote(name), row -> row.getString(2)).get(0);
  }

  @Override
  public boolean mayRead(Name name) throws SQLException {
    return !side.errorIn("SELECT 1 FROM " + dialect.quote(name)).isPresent();
  }

  @Override
  public boolean showsAllColumns(Name name) throws SQLException {
    return !side.errorIn("SELECT * FROM " + dialect.quote(name)).isPresent();
  }

  /** MariaDB 10.11 lists a table's triggers to all who may write to it. Others need TRIGGER. */
  @Override
  public boolean mayRunTriggers(Name name) throws SQLException {
    DatabaseMetaData meta = connection.getMetaData();
    boolean listsAll =
        mariaDb && 100 * meta.getDatabaseMajorVersion() + meta.getDatabaseMinorVersion() >= 1011;
    String listed =
        "SELECT TRIGGER_NAME FROM information_schema.TRIGGERS"
            + " WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ?";
    return !queries.text(listed, name.schema(), name.name()).isEmpty()
        || (!listsAll
            && queries.text(TRIGGER_RIGHT, name.schema(), name.schema(), name.name()).isEmpty());
  }

  /**
   * A key whose rule is not shown counts as cascading. A table whose parent is not shown, or of
   * which only some columns are, may descend from any table.
   */
  @Override
  public List<ForeignKey> foreignKeys(Name name) throws SQLException {
    Set<Name> shown = new HashSet<>(names());
    Set<List<Object>> restricting =
        new HashSet<>(
            queries.list(
                "SELECT CONSTRAINT_SCHEMA, TABLE_NAME, CONSTRAINT_NAME FROM information_schema.REFERENTIAL_CONSTRAINTS"
                    + " WHERE UPDATE_RULE IN ('RESTRICT', 'NO ACTION') AND DELETE_RULE IN ('RESTRICT', 'NO ACTION')",
                row -> Arrays.<Object>asList(Queries.name(row), row.getString(3))));
    List<ForeignKey> keys = new ArrayList<>();
    queries.list(
        "SELECT TABLE_SCHEMA, TABLE_NAME, CONSTRAINT_NAME, COLUMN_NAME, REFERENCED_TABLE_SCHEMA,"
            + " REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME FROM information_schema.KEY_COLUMN_USAGE"
            + " WHERE REFERENCED_TABLE_NAME IS NOT NULL",
        row -> {
          Name child = Queries.name(row);
          Name parent = new Name(row.getString(5), row.getString(6));
          if (child.equals(name)) {
            keys.add(new ForeignKey(parent, Collections.singletonList(row.getString(7)), false));
          }
          if (parent.equals(name) || !shown.contains(parent)) {
            boolean cascades =
                !restricting.contains(Arrays.<Object>asList(child, row.getString(3)));
            keys.add(new ForeignKey(child, Collections.singletonList(row.getString(4)), cascades));
          }
          return child;
        });
    for (Name partial :
        queries.names(
            "SELECT DISTINCT TABLE_SCHEMA, TABLE_NAME FROM information_schema.COLUMN_PRIVILEGES")) {
      if (shown.contains(partial) && !showsAllColumns(partial)) {
        keys.add(new ForeignKey(partial, Collections.emptyList(), true));
      }
    }
    return keys;
  }

  /** A row of TABLES. */
  private static final class ListedTable {
    final Name name;
    final String type;
    final String engine;
    final @Nullable String collation;

    ListedTable(ResultSet row) throws SQLException {
      name = Queries.name(row);
      type = row.getString(3);
      engine = row.getString(4);
      collation = row.getString(5);
    }
  }

  /** A row of COLUMNS. */
  private static final class ListedColumn {
    final Field field;
    final @Nullable String collation;
    final boolean inKey;
    final String extra;
    final String expression;

    ListedColumn(ResultSet row) throws SQLException {
      FieldType type =
          MysqlTypes.of(row.getString(2), row.getString(3), row.getLong(4), row.getInt(5));
      field = new Field(row.getString(1), type, row.getString(6).equals("YES"));
      collation = row.getString(7);
      inKey = "PRI".equals(row.getString(8));
      extra = Objects.toString(row.getString(9), "");
      expression = Objects.toString(row.getString(10), "");
    }
  }
}

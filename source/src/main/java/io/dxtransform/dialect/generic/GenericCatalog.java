package io.dxtransform.dialect.generic;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Reference;
import io.dxtransform.catalog.Relation;
import io.dxtransform.catalog.Routine;
import io.dxtransform.catalog.Versioned;
import io.dxtransform.database.JdbcCatalog;
import io.dxtransform.database.Queries;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.table.Field;
import io.dxtransform.table.Table;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Trusts base tables and the functions of standard SQL, and nothing else. */
final class GenericCatalog extends JdbcCatalog {
  /** Standard functions, and the keywords and types that a parenthesis can follow. */
  private static final Pattern STANDARD =
      Pattern.compile(
          "count|sum|avg|min|max|abs|mod|floor|ceil|ceiling|round|power|sqrt|exp|ln|upper|lower"
              + "|trim|ltrim|rtrim|length|char_length|substr|substring|replace|position|concat"
              + "|coalesce|nullif|cast|extract|rank|dense_rank|row_number|lag|lead|ntile"
              + "|first_value|last_value|select|from|where|and|or|not|in|exists|on|using|as|over"
              + "|filter|by|join|having|when|then|else|case|between|like|all|any|some|distinct"
              + "|union|intersect|except|values|char|varchar|decimal|numeric",
          Pattern.CASE_INSENSITIVE);

  /** The position of IS_GENERATEDCOLUMN in getColumns. IS_AUTOINCREMENT comes before it. */
  private static final int IS_GENERATED = 24;

  GenericCatalog(Dialect dialect, Connection connection) {
    super(dialect, connection, new Queries(connection));
  }

  /** The relations whose names match a LIKE pattern, with their types. */
  private Map<Name, String> listed(String pattern) throws SQLException {
    Map<Name, String> types = new LinkedHashMap<>();
    DatabaseMetaData meta = connection.getMetaData();
    try (ResultSet rows = meta.getTables(connection.getCatalog(), null, pattern, null)) {
      while (rows.next()) {
        String schema = Objects.toString(rows.getString("TABLE_SCHEM"), "");
        Name name = new Name(schema, rows.getString("TABLE_NAME"));
        types.put(name, String.valueOf(rows.getString("TABLE_TYPE")).toLowerCase(Locale.ROOT));
      }
    }
    if (meta.getDatabaseProductName().equals("SQLite")) {
      // Its driver lists both as tables. An FTS5 table, for one, shows or indexes another's text.
      queries.list(
          "SELECT name, type FROM pragma_table_list WHERE type IN ('virtual', 'shadow')",
          row ->
              types.replace(new Name("", row.getString(1)), "table", row.getString(2) + " table"));
    }
    return types;
  }

  /** Nothing says that another database's tables stay what they are. */
  @Override
  protected Duration trustInTables() {
    return Duration.ZERO;
  }

  @Override
  public List<Name> names() throws SQLException {
    Map<Name, String> types = listed("%");
    types.values().removeIf(type -> type.contains("system") || type.contains("index"));
    return new ArrayList<>(types.keySet());
  }

  @Override
  protected @Nullable Relation load(List<String> parts) throws SQLException {
    String table = parts.get(parts.size() - 1);
    String schema = parts.size() > 1 ? parts.get(parts.size() - 2) : null;
    Map<Name, String> types = new LinkedHashMap<>();
    for (String spelling :
        new HashSet<>(
            Arrays.asList(table, table.toUpperCase(Locale.ROOT), table.toLowerCase(Locale.ROOT)))) {
      types.putAll(listed(spelling));
    }
    if (types.keySet().stream().noneMatch(name -> name.name().equalsIgnoreCase(table))) {
      types = listed("%");
    }
    List<Name> found = new ArrayList<>(types.keySet());
    found.removeIf(
        name ->
            !name.name().equalsIgnoreCase(table)
                || (schema != null && !name.schema().equalsIgnoreCase(schema)));
    if (found.size() > 1 && schema == null) {
      String current = connection.getSchema();
      found.removeIf(name -> !name.schema().equals(current));
    }
    return found.size() == 1 && parts.size() < 3
        ? describe(found.get(0), String.valueOf(types.get(found.get(0))))
        : null;
  }

  @Override
  public List<Relation> describe(List<Name> names) throws SQLException {
    Map<Name, String> types = listed("%");
    List<Relation> relations = new ArrayList<>();
    for (Name name : names) {
      String type = types.get(name);
      if (type != null) {
        relations.add(describe(name, type));
      }
    }
    return relations;
  }

  private Relation describe(Name name, String type) throws SQLException {
    List<Field> fields = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet none =
            statement.executeQuery("SELECT * FROM " + dialect.quote(name) + " WHERE 1 = 0")) {
      ResultSetMetaData meta = none.getMetaData();
      for (int i = 1; i <= meta.getColumnCount(); i++) {
        boolean nullable = meta.isNullable(i) != ResultSetMetaData.columnNoNulls;
        fields.add(
            new Field(meta.getColumnName(i), typeOf(meta, i, meta.getColumnTypeName(i)), nullable));
      }
    }
    if (type.equals("table") || type.equals("base table")) {
      return withGenerated(new Relation(tableOf(name, fields)));
    }
    return new Relation(new Table(name.schema(), name.name(), fields, Collections.emptyList()))
        .is(
            type.contains("view") ? Relation.Nature.OPAQUE_VIEW : Relation.Nature.OPAQUE,
            "a " + type + " of a database that the driver has no dialect for");
  }

  /** JDBC says which columns are generated, but not from what. */
  private Relation withGenerated(Relation relation) throws SQLException {
    Table table = relation.table();
    List<String> names = table.fields().stream().map(Field::name).collect(Collectors.toList());
    try (ResultSet rows =
        connection.getMetaData().getColumns(null, schemaOf(relation.name()), table.name(), "%")) {
      while (rows.getMetaData().getColumnCount() >= IS_GENERATED && rows.next()) {
        int field =
            rows.getString("TABLE_NAME").equals(table.name())
                ? names.indexOf(rows.getString("COLUMN_NAME"))
                : -1;
        if (field >= 0
            && !"YES".equals(rows.getString(IS_GENERATED - 1))
            && "YES".equals(rows.getString(IS_GENERATED))) {
          relation.generated().put(field, "");
        }
      }
    }
    return relation;
  }

  @Override
  public Map<Reference, Versioned<List<Routine>>> routines(Set<Reference> references) {
    Map<Reference, Versioned<List<Routine>>> found = new HashMap<>();
    for (Reference call : references) {
      Name name = call.name();
      found.put(
          call,
          fixed(
              name.schema().isEmpty() && STANDARD.matcher(name.name()).matches()
                  ? Collections.emptyList()
                  : Collections.singletonList(
                      new Routine(name, Routine.Form.OPAQUE, "not standard SQL"))));
    }
    return found;
  }

  @Override
  public List<Name> functions() {
    return Collections.emptyList();
  }

  /** JDBC does not list triggers. */
  @Override
  public boolean mayRunTriggers(Name name) {
    return true;
  }
}

package io.dxtransform.dialect.generic;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.JdbcCatalog;
import io.dxtransform.dialect.Name;
import io.dxtransform.dialect.Relation;
import io.dxtransform.dialect.Routine;
import io.dxtransform.table.Field;
import io.dxtransform.table.Table;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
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

  GenericCatalog(Dialect dialect) {
    super(dialect);
  }

  private Map<Name, String> listed() throws SQLException {
    Map<Name, String> types = new LinkedHashMap<>();
    try (ResultSet rows =
        connection.getMetaData().getTables(connection.getCatalog(), null, "%", null)) {
      while (rows.next()) {
        String schema = Objects.toString(rows.getString("TABLE_SCHEM"), "");
        Name name = new Name(schema, rows.getString("TABLE_NAME"));
        types.put(name, String.valueOf(rows.getString("TABLE_TYPE")).toLowerCase(Locale.ROOT));
      }
    }
    return types;
  }

  @Override
  public List<Name> names() throws SQLException {
    Map<Name, String> types = listed();
    types.values().removeIf(type -> type.contains("system") || type.contains("index"));
    return new ArrayList<>(types.keySet());
  }

  @Override
  public @Nullable Relation find(List<String> parts) throws SQLException {
    String table = parts.get(parts.size() - 1);
    String schema = parts.size() > 1 ? parts.get(parts.size() - 2) : null;
    Map<Name, String> types = listed();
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
    Map<Name, String> types = listed();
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
      return new Relation(tableOf(name, fields));
    }
    return new Relation(new Table(name.schema(), name.name(), fields, Collections.emptyList()))
        .is(
            Relation.Nature.OPAQUE,
            "a " + type + " of a database that the driver has no dialect for");
  }

  @Override
  public List<Routine> untrusted(@Nullable Set<String> names) {
    List<Routine> found = new ArrayList<>();
    for (String name : names == null ? Collections.<String>emptySet() : names) {
      if (!STANDARD.matcher(name).matches()) {
        found.add(new Routine(Routine.Use.CALL, new Name("", name), true, "not standard SQL"));
      }
    }
    return found;
  }

  /** JDBC does not list triggers. */
  @Override
  public boolean runsCodeOnWrite(Name name) {
    return true;
  }
}

package io.dxtransform.dialect.h2;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.JdbcCatalog;
import io.dxtransform.dialect.Name;
import io.dxtransform.dialect.Relation;
import io.dxtransform.dialect.Routine;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lets H2 resolve each name, synonyms included, and reads INFORMATION_SCHEMA for the rest. */
final class H2Catalog extends JdbcCatalog {
  private static final String THIS_TABLE = " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";
  private static final Pattern BUILT_IN =
      Pattern.compile(
          "CSVREAD|CSVWRITE|FILE_READ|FILE_WRITE|LINK_SCHEMA|ESTIMATED_ENVELOPE|NEXTVAL"
              + "|ABORT_SESSION|CANCEL_SESSION|DB_OBJECT_SQL",
          Pattern.CASE_INSENSITIVE);

  H2Catalog(Dialect dialect) {
    super(dialect);
  }

  private static boolean isSystem(String schema) {
    return schema.equalsIgnoreCase("INFORMATION_SCHEMA") || schema.equalsIgnoreCase("PG_CATALOG");
  }

  @Override
  public List<Name> names() throws SQLException {
    List<Name> names =
        queries.names("SELECT TABLE_SCHEMA, TABLE_NAME FROM INFORMATION_SCHEMA.TABLES");
    names.removeIf(name -> isSystem(name.schema()));
    return names;
  }

  @Override
  public @Nullable Relation find(List<String> parts) throws SQLException {
    String written = parts.stream().map(dialect::quote).collect(Collectors.joining("."));
    PreparedStatement described;
    try {
      described = connection.prepareStatement("SELECT * FROM " + written);
    } catch (SQLException e) {
      return null;
    }
    try (PreparedStatement statement = described) {
      ResultSetMetaData meta = statement.getMetaData();
      if (meta.getColumnCount() == 0) {
        return null;
      }
      Name name = new Name(meta.getSchemaName(1), meta.getTableName(1));
      Relation relation = new Relation(tableOf(name, fields(name, meta)));
      if (isSystem(name.schema())) {
        return name.name().matches("(?i)SESSIONS|QUERY_STATISTICS|SESSION_STATE")
            ? relation.is(Relation.Nature.OPAQUE, "a system table that holds statements")
            : relation.is(Relation.Nature.SYSTEM, "");
      }
      return classify(relation, name);
    }
  }

  private List<Field> fields(Name name, ResultSetMetaData meta) throws SQLException {
    Map<String, String> spellings = new HashMap<>();
    queries.list(
        "SELECT COLUMN_NAME, DATA_TYPE_SQL(TABLE_SCHEMA, TABLE_NAME, 'TABLE', DTD_IDENTIFIER)"
            + " FROM INFORMATION_SCHEMA.COLUMNS"
            + THIS_TABLE,
        row -> spellings.putIfAbsent(row.getString(1), row.getString(2)) == null,
        name.schema(),
        name.name());
    List<Field> fields = new ArrayList<>();
    for (int i = 1; i <= meta.getColumnCount(); i++) {
      String column = meta.getColumnName(i);
      String spelling = Objects.toString(spellings.get(column), meta.getColumnTypeName(i));
      FieldType type = typeOf(meta, i, spelling);
      if (spelling.equals("UUID")) {
        type = new FieldType(Kind.OTHER, type.jdbcType(), spelling, FieldType.UNLIMITED, 0, false);
      } else if (spelling.startsWith("ENUM")) {
        type =
            type.withLabels(
                queries.list(
                    "SELECT VALUE_NAME FROM INFORMATION_SCHEMA.ENUM_VALUES WHERE OBJECT_SCHEMA = ? AND OBJECT_NAME = ? AND ENUM_IDENTIFIER = ?",
                    row -> row.getString(1),
                    name.schema(),
                    name.name(),
                    Integer.toString(i)));
      } else if (spelling.matches("CHARACTER VARYING|VARCHAR_IGNORECASE|DECFLOAT.*")) {
        type = new FieldType(type.kind(), type.jdbcType(), spelling, FieldType.UNLIMITED, 0, false);
      }
      fields.add(new Field(column, type, meta.isNullable(i) != ResultSetMetaData.columnNoNulls));
    }
    return fields;
  }

  private Relation classify(Relation relation, Name name) throws SQLException {
    String storage =
        queries.text(
            "SELECT TABLE_CLASS FROM INFORMATION_SCHEMA.TABLES" + THIS_TABLE,
            name.schema(),
            name.name());
    // A materialized view is a plain table whose name ends so, and its definition is not listed.
    if (storage.endsWith(".MVTable") && !name.name().endsWith("$1")) {
      return relation;
    } else if (!storage.endsWith(".TableView")) {
      return relation.is(Relation.Nature.OPAQUE, "a linked, materialized or custom table");
    }
    String definition =
        queries.text(
            "SELECT VIEW_DEFINITION FROM INFORMATION_SCHEMA.VIEWS" + THIS_TABLE,
            name.schema(),
            name.name());
    return definition.isEmpty()
        ? relation.is(Relation.Nature.OPAQUE, "a view whose definition this session cannot read")
        : relation.is(Relation.Nature.VIEW, definition);
  }

  @Override
  public List<Routine> untrusted(@Nullable Set<String> names) throws SQLException {
    List<Routine> found = new ArrayList<>();
    List<Name> aliases =
        queries.names(
            "SELECT DISTINCT ROUTINE_SCHEMA, ROUTINE_NAME FROM INFORMATION_SCHEMA.ROUTINES");
    for (Name alias : aliases) {
      if (names == null || names.stream().anyMatch(alias.name()::equalsIgnoreCase)) {
        found.add(new Routine(Routine.Use.CALL, alias, true, "a Java function"));
      }
    }
    for (String name : names == null ? Collections.<String>emptySet() : names) {
      if (BUILT_IN.matcher(name).matches()) {
        String nature = "a function that runs SQL text, writes, or reads files";
        found.add(new Routine(Routine.Use.CALL, new Name("", name), true, nature));
      }
    }
    return found;
  }

  @Override
  public boolean runsCodeOnWrite(Name name) throws SQLException {
    String sql =
        "SELECT TRIGGER_NAME FROM INFORMATION_SCHEMA.TRIGGERS"
            + " WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ?";
    return !queries.text(sql, name.schema(), name.name()).isEmpty();
  }
}

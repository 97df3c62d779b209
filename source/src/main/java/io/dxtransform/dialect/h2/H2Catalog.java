package io.dxtransform.dialect.h2;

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
import io.dxtransform.table.Kind;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets H2 resolve each name, synonyms included, and reads INFORMATION_SCHEMA for the rest. */
final class H2Catalog extends JdbcCatalog {
  private static final String THIS_TABLE = " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";
  private static final String TRIGGERS =
      "SELECT TRIGGER_NAME FROM INFORMATION_SCHEMA.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ?";
  private static final String CHECKS =
      " JOIN INFORMATION_SCHEMA.CHECK_CONSTRAINTS USING (CONSTRAINT_SCHEMA, CONSTRAINT_NAME)";

  /** Each alias and aggregate, and each expression that a cast to a domain computes. */
  private static final String USER_CODE =
      "SELECT ROUTINE_SCHEMA, ROUTINE_NAME, NULL FROM INFORMATION_SCHEMA.ROUTINES"
          + " UNION SELECT DOMAIN_SCHEMA, DOMAIN_NAME, CHECK_CLAUSE FROM INFORMATION_SCHEMA.DOMAIN_CONSTRAINTS"
          + CHECKS
          + " UNION SELECT DOMAIN_SCHEMA, DOMAIN_NAME, CONCAT_WS(', ', DOMAIN_DEFAULT, DOMAIN_ON_UPDATE,"
          + " 'CAST(NULL AS ' || QUOTE_IDENT(PARENT_DOMAIN_NAME) || ')') FROM INFORMATION_SCHEMA.DOMAINS"
          + " ORDER BY 1, 2, 3";

  private static final Pattern SUBQUERY = Pattern.compile("\\b(SELECT|TABLE)\\b");
  private static final int NO_SUCH_FUNCTION = 90022;

  H2Catalog(Dialect dialect, Connection connection) {
    super(dialect, connection, new Queries(connection));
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
  public Map<String, Name> columnNames(List<Name> names) throws SQLException {
    return listedColumnNames(names);
  }

  @Override
  public List<Name> views() throws SQLException {
    List<Name> names =
        queries.names("SELECT TABLE_SCHEMA, TABLE_NAME FROM INFORMATION_SCHEMA.VIEWS");
    names.removeIf(name -> isSystem(name.schema()));
    return names;
  }

  @Override
  public Map<Name, String> columnVersions(List<Name> names) throws SQLException {
    return ColumnDigests.read(queries, names, "DATA_TYPE, IS_VISIBLE");
  }

  @Override
  protected @Nullable Relation load(List<String> parts) throws SQLException {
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
      Relation relation = describe(name);
      return isSystem(name.schema())
          ? relation.asSystem(H2Dialect.BUILT_INS.allowsRelation(name))
          : classify(relation, name);
    }
  }

  private Relation describe(Name name) throws SQLException {
    List<ListedColumn> columns =
        queries.list(
            "SELECT COLUMN_NAME, DATA_TYPE_SQL(TABLE_SCHEMA, TABLE_NAME, 'TABLE', DTD_IDENTIFIER),"
                + " DTD_IDENTIFIER, IS_VISIBLE, GENERATION_EXPRESSION FROM INFORMATION_SCHEMA.COLUMNS"
                + THIS_TABLE
                + " ORDER BY IS_VISIBLE DESC, ORDINAL_POSITION",
            ListedColumn::new,
            name.schema(),
            name.name());
    String list =
        columns.stream()
            .map(column -> dialect.quote(column.name))
            .collect(Collectors.joining(", "));
    List<Field> fields = new ArrayList<>();
    try (PreparedStatement all =
        connection.prepareStatement("SELECT " + list + " FROM " + dialect.quote(name))) {
      for (ListedColumn column : columns) {
        fields.add(field(name, column, all.getMetaData(), fields.size() + 1));
      }
    }
    Relation relation = new Relation(tableOf(name, fields));
    for (int i = 0; i < columns.size(); i++) {
      relation.invisible().set(i, !columns.get(i).visible);
      String expression = columns.get(i).expression;
      if (expression != null) {
        relation.generated().put(i, expression);
      }
    }
    return relation;
  }

  private Field field(Name table, ListedColumn column, ResultSetMetaData meta, int position)
      throws SQLException {
    String spelling = Objects.toString(column.spelling, meta.getColumnTypeName(position));
    FieldType type = typeOf(meta, position, spelling);
    if (spelling.equals("UUID")) {
      type = new FieldType(Kind.OTHER, type.jdbcType(), spelling, FieldType.UNLIMITED, 0, false);
    } else if (spelling.startsWith("ENUM")) {
      type =
          type.withLabels(
              queries.list(
                  "SELECT VALUE_NAME FROM INFORMATION_SCHEMA.ENUM_VALUES WHERE OBJECT_SCHEMA = ? AND OBJECT_NAME = ? AND ENUM_IDENTIFIER = ?",
                  row -> row.getString(1),
                  table.schema(),
                  table.name(),
                  column.identifier));
    } else if (spelling.matches("CHARACTER VARYING|VARCHAR_IGNORECASE|DECFLOAT.*")) {
      type = new FieldType(type.kind(), type.jdbcType(), spelling, FieldType.UNLIMITED, 0, false);
    }
    return new Field(
        column.name, type, meta.isNullable(position) != ResultSetMetaData.columnNoNulls);
  }

  private Relation classify(Relation relation, Name name) throws SQLException {
    String storage =
        queries.text(
            "SELECT TABLE_CLASS FROM INFORMATION_SCHEMA.TABLES" + THIS_TABLE,
            name.schema(),
            name.name());
    // A materialized view is a plain table whose name ends so, and its definition is not listed.
    if (storage.endsWith(".MVTable") && !name.name().endsWith("$1")) {
      return queries
              .text(TRIGGERS + " AND EVENT_MANIPULATION = 'SELECT'", name.schema(), name.name())
              .isEmpty()
          ? relation
          : relation.is(Relation.Nature.OPAQUE, "a table that runs a trigger when it is read");
    } else if (name.name().endsWith("$1")) {
      return relation.is(Relation.Nature.OPAQUE_VIEW, "a materialized view");
    } else if (!storage.endsWith(".TableView")) {
      return relation.is(Relation.Nature.OPAQUE, "a linked or custom table");
    }
    String definition =
        queries.text(
            "SELECT VIEW_DEFINITION FROM INFORMATION_SCHEMA.VIEWS" + THIS_TABLE,
            name.schema(),
            name.name());
    return definition.isEmpty()
        ? relation.is(
            Relation.Nature.OPAQUE_VIEW, "a view whose definition this session cannot read")
        : relation.is(Relation.Nature.VIEW, definition);
  }

  /** An alias can take the name of a built-in of another mode, so every call is looked up. */
  @Override
  public Map<Reference, Versioned<List<Routine>>> routines(Set<Reference> references)
      throws SQLException {
    Map<Reference, Versioned<List<Routine>>> found = new HashMap<>();
    List<Routine> all =
        references.isEmpty()
            ? Collections.emptyList()
            : queries.list(USER_CODE, H2Catalog::routine);
    for (Reference reference : references) {
      boolean call = reference.kind() == Reference.Kind.CALL;
      List<Routine> meanings = new ArrayList<>(all);
      meanings.removeIf(
          routine ->
              routine.isType() == call
                  || !routine.name().name().equalsIgnoreCase(reference.name().name()));
      if (call
          && meanings.isEmpty()
          && !H2Dialect.BUILT_INS.allowsFunction(reference.name().name())) {
        meanings.add(unlisted(reference));
      }
      found.put(reference, defined(meanings));
    }
    return found;
  }

  private static Routine routine(ResultSet row) throws SQLException {
    Name name = Queries.name(row);
    String expressions = row.getString(3);
    if (expressions == null) {
      return new Routine(name, Routine.Form.OPAQUE, "a Java function");
    }
    return SUBQUERY.matcher(expressions).find()
        ? new Routine(name, Routine.Form.OPAQUE, "a domain with a subquery").asType()
        : new Routine(name, Routine.Form.DECLARATION, "").withSignature(expressions).asType();
  }

  private Routine unlisted(Reference call) {
    Name name = new Name("", call.name().name());
    if (H2Dialect.BUILT_INS.allowsFunctionWithWrites(name.name())) {
      return new Routine(name, Routine.Form.WRITING, "");
    }
    SQLException asValue = errorIn("SELECT " + call.spelling() + ")");
    SQLException asTable = errorIn("SELECT * FROM " + call.spelling() + ")");
    return Stream.of(asValue, asTable)
            .allMatch(error -> error != null && error.getErrorCode() == NO_SUCH_FUNCTION)
        ? Routine.missing(name, asValue)
        : Routine.unlisted(name);
  }

  private @Nullable SQLException errorIn(String sql) {
    try (PreparedStatement unused = connection.prepareStatement(sql)) {
      return null;
    } catch (SQLException e) {
      return e;
    }
  }

  @Override
  public List<Name> functions() throws SQLException {
    return queries.names(
        "SELECT DISTINCT ROUTINE_SCHEMA, ROUTINE_NAME FROM INFORMATION_SCHEMA.ROUTINES");
  }

  @Override
  public boolean mayRunTriggers(Name name) throws SQLException {
    return !queries.text(TRIGGERS, name.schema(), name.name()).isEmpty();
  }

  @Override
  public List<String> writeExpressions(Name name) throws SQLException {
    return queries.list(
        "SELECT CONCAT_WS(', ', '0', COLUMN_DEFAULT, COLUMN_ON_UPDATE, GENERATION_EXPRESSION,"
            + " 'CAST(NULL AS ' || QUOTE_IDENT(DOMAIN_NAME) || ')') FROM INFORMATION_SCHEMA.COLUMNS"
            + THIS_TABLE
            + " UNION SELECT CHECK_CLAUSE FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS"
            + CHECKS
            + THIS_TABLE,
        row -> row.getString(1),
        name.schema(),
        name.name(),
        name.schema(),
        name.name());
  }

  /** A row of COLUMNS. */
  private static final class ListedColumn {
    final String name;
    final @Nullable String spelling;
    final String identifier;
    final boolean visible;
    final @Nullable String expression;

    ListedColumn(ResultSet row) throws SQLException {
      name = row.getString(1);
      spelling = row.getString(2);
      identifier = row.getString(3);
      visible = row.getBoolean(4);
      expression = row.getString(5);
    }
  }
}

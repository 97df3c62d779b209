package io.dxtransform.database;

import io.dxtransform.catalog.Catalog;
import io.dxtransform.catalog.ForeignKey;
import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.catalog.Routine;
import io.dxtransform.catalog.Versioned;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.JdbcTypes;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Table;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The parts of a catalog that DatabaseMetaData can supply. */
public abstract class JdbcCatalog implements Catalog {
  protected final Connection connection;
  protected final Queries queries;
  protected final Dialect dialect;

  /** The queries are for the catalog, and need not run on the session's connection. */
  protected JdbcCatalog(Dialect dialect, Connection connection, Queries queries) {
    this.connection = connection;
    this.queries = queries;
    this.dialect = dialect;
  }

  /** Reads them from the standard's information_schema, in one query for each schema. */
  protected final Map<String, Name> listedColumnNames(List<Name> names) throws SQLException {
    Set<Name> wanted = new HashSet<>(names);
    Map<String, Name> columns = new HashMap<>();
    for (String schema : names.stream().map(Name::schema).collect(Collectors.toSet())) {
      queries.list(
          "SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = ?",
          row ->
              wanted.contains(Queries.name(row))
                  && columns.putIfAbsent(row.getString(3), Queries.name(row)) == null,
          schema);
    }
    return columns;
  }

  @Override
  public final void tryQuery(String sql) throws SQLException {
    new Queries(connection).run(sql);
  }

  @Override
  public final List<String> labels(String sql) throws SQLException {
    try (PreparedStatement described = connection.prepareStatement(sql)) {
      ResultSetMetaData meta = described.getMetaData();
      List<String> labels = new ArrayList<>();
      while (labels.size() < meta.getColumnCount()) {
        labels.add(meta.getColumnLabel(labels.size() + 1));
      }
      return labels;
    }
  }

  /** What a name of one to three parts means to the session, or null. */
  protected abstract @Nullable Relation load(List<String> parts) throws SQLException;

  @Override
  public final Versioned<Optional<Relation>> find(List<String> parts) throws SQLException {
    Relation relation = load(parts);
    if (relation == null) {
      return new Versioned<>(Optional.empty(), Versioned.ABSENT);
    }
    Versioned<Optional<Relation>> found =
        new Versioned<>(Optional.of(relation), relation.fingerprint());
    boolean plain =
        relation.nature() == Relation.Nature.TABLE || relation.nature() == Relation.Nature.SYSTEM;
    // A synonym can be given another meaning without any change to its table.
    return plain && relation.name().name().equalsIgnoreCase(parts.get(parts.size() - 1))
        ? found.trustedFor(trustInTables())
        : found;
  }

  /** How long a plain table is trusted to stay one, where no check can travel with a statement. */
  protected Duration trustInTables() {
    return Duration.ofSeconds(1);
  }

  /** An answer that DDL can change. */
  protected static Versioned<List<Routine>> defined(List<Routine> routines) {
    return new Versioned<>(routines, routines.toString());
  }

  /** An answer that only another release of the database could change. */
  protected static Versioned<List<Routine>> fixed(List<Routine> routines) {
    return defined(routines).trustedFor(Duration.ofDays(1));
  }

  /** The type of a result's column, spelled as given. */
  public static FieldType typeOf(ResultSetMetaData meta, int column, String spelling)
      throws SQLException {
    int jdbcType = meta.getColumnType(column);
    int precision = Math.max(meta.getPrecision(column), FieldType.UNLIMITED);
    int scale = Math.max(meta.getScale(column), 0);
    return new FieldType(JdbcTypes.kindOf(jdbcType), jdbcType, spelling, precision, scale, false);
  }

  /** A table of these fields, with the primary key that the driver reports. */
  protected final Table tableOf(Name name, List<Field> fields) throws SQLException {
    List<String> names = fields.stream().map(Field::name).collect(Collectors.toList());
    List<Integer> key =
        Queries.readAll(
            connection.getMetaData().getPrimaryKeys(null, schemaOf(name), name.name()),
            row -> names.indexOf(row.getString("COLUMN_NAME")));
    return new Table(
        name.schema(), name.name(), fields, key.contains(-1) ? Collections.emptyList() : key);
  }

  protected static @Nullable String schemaOf(Name name) {
    return name.schema().isEmpty() ? null : name.schema();
  }

  @Override
  public boolean mayRead(Name name) throws SQLException {
    try {
      tryQuery("SELECT 1 FROM " + dialect.quote(name) + " WHERE 1 = 0");
      return true;
    } catch (SQLException e) {
      if (String.valueOf(e.getSQLState()).startsWith("08")) {
        throw e;
      }
      return false;
    }
  }

  @Override
  public List<ForeignKey> foreignKeys(Name name) throws SQLException {
    DatabaseMetaData meta = connection.getMetaData();
    List<ForeignKey> keys =
        Queries.readAll(
            meta.getExportedKeys(null, schemaOf(name), name.name()),
            row ->
                end(row, "FK", acts(row.getInt("UPDATE_RULE")) || acts(row.getInt("DELETE_RULE"))));
    keys.addAll(
        Queries.readAll(
            meta.getImportedKeys(null, schemaOf(name), name.name()), row -> end(row, "PK", false)));
    return keys;
  }

  private static ForeignKey end(ResultSet row, String side, boolean cascades) throws SQLException {
    String schema = Objects.toString(row.getString(side + "TABLE_SCHEM"), "");
    return new ForeignKey(
        new Name(schema, row.getString(side + "TABLE_NAME")),
        Collections.singletonList(row.getString(side + "COLUMN_NAME")),
        cascades);
  }

  private static boolean acts(int rule) {
    return rule != DatabaseMetaData.importedKeyRestrict
        && rule != DatabaseMetaData.importedKeyNoAction;
  }
}

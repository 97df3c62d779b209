package io.dxtransform.dialect;

import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.table.Table;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The parts of a catalog that DatabaseMetaData can supply. */
public abstract class JdbcCatalog implements Catalog {
  protected final Connection connection;
  protected final Queries queries;
  protected final Dialect dialect;

  protected JdbcCatalog(Dialect dialect) {
    this(dialect, dialect.queries);
  }

  protected JdbcCatalog(Dialect dialect, Queries queries) {
    this.connection = dialect.connection;
    this.queries = queries;
    this.dialect = dialect;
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
    return new FieldType(kindOf(jdbcType), jdbcType, spelling, precision, scale, false);
  }

  public static Kind kindOf(int jdbcType) {
    switch (jdbcType) {
      case Types.TINYINT:
      case Types.SMALLINT:
      case Types.INTEGER:
      case Types.BIGINT:
        return Kind.LONG;
      case Types.NUMERIC:
      case Types.DECIMAL:
      case Types.REAL:
      case Types.FLOAT:
      case Types.DOUBLE:
        return Kind.DOUBLE;
      case Types.CHAR:
      case Types.NCHAR:
      case Types.VARCHAR:
      case Types.NVARCHAR:
      case Types.LONGVARCHAR:
      case Types.LONGNVARCHAR:
      case Types.CLOB:
      case Types.NCLOB:
        return Kind.STRING;
      case Types.BIT:
      case Types.BOOLEAN:
        return Kind.BOOL;
      case Types.DATE:
        return Kind.DATE;
      case Types.TIME:
        return Kind.TIME;
      case Types.TIMESTAMP:
      case Types.TIMESTAMP_WITH_TIMEZONE:
        return Kind.DATETIME;
      case Types.BINARY:
      case Types.VARBINARY:
      case Types.LONGVARBINARY:
      case Types.BLOB:
        return Kind.BYTES;
      default:
        return Kind.OTHER;
    }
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
      queries.probe(dialect.quote(name));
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

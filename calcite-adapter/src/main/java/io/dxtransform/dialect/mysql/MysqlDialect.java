package io.dxtransform.dialect.mysql;

import io.dxtransform.dialect.Catalog;
import io.dxtransform.dialect.Connections;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.SessionCommands;
import io.dxtransform.dialect.Settings;
import io.dxtransform.dialect.Trait;
import io.dxtransform.dialect.ValueCodec;
import io.dxtransform.table.FieldType;
import java.sql.DatabaseMetaData;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.Types;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/** MySQL and MariaDB, through Connector/J or MariaDB's driver. */
public final class MysqlDialect extends Dialect {
  private final ValueCodec values;
  private final Catalog catalog;
  private final MysqlSettings settings;
  private final Rewriting rewriting;
  private final boolean connectorJ;

  public MysqlDialect(Connections connections) throws SQLException {
    super(connections.session(), traitsOf(connections.session().getMetaData()));
    boolean mariaDb = isMariaDb(connection.getMetaData());
    connectorJ = !connection.getMetaData().getDriverName().contains("MariaDB");
    values = new MysqlValues(connection, connectorJ);
    boolean roles = mariaDb || connection.getMetaData().getDatabaseMajorVersion() >= 8;
    settings = new MysqlSettings(queries, connectorJ, mariaDb, roles);
    catalog = new MysqlCatalog(this, new SideSession(connections, settings, mariaDb), mariaDb);
    rewriting = new MysqlRewriting(this, connection, mariaDb);
  }

  private static boolean isMariaDb(DatabaseMetaData meta) throws SQLException {
    return meta.getDatabaseProductVersion().contains("MariaDB");
  }

  private static Set<Trait> traitsOf(DatabaseMetaData meta) throws SQLException {
    Set<Trait> traits =
        EnumSet.of(
            Trait.MYSQL_TOKENS,
            Trait.BACKTICKS,
            Trait.DIAGNOSTICS,
            Trait.TYPED_LABELS,
            Trait.KEY_GROUPING,
            Trait.DEFINER_IS_CURRENT_USER,
            Trait.EXCLUSIVE_STREAMS,
            Trait.LIMIT);
    if (isMariaDb(meta)) {
      traits.add(Trait.FORWARD_CTES);
    }
    return traits;
  }

  @Override
  public ValueCodec values() {
    return values;
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public SessionCommands sessionCommands() {
    return new MysqlSessionCommands();
  }

  @Override
  public Rewriting rewriting() {
    return rewriting;
  }

  @Override
  public String fold(String word) {
    return word;
  }

  @Override
  public String columnKey(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  @Override
  public boolean isSystemColumn(String name) {
    return name.equalsIgnoreCase("_rowid");
  }

  @Override
  public int jdbcType(FieldType type) {
    if (type.jdbcType() == Types.BOOLEAN && connectorJ) {
      return Types.BIT;
    }
    return type.jdbcType() == Types.NUMERIC ? Types.DECIMAL : type.jdbcType();
  }

  @Override
  public String typeName(FieldType type) {
    return JDBCType.valueOf(jdbcType(type)).getName();
  }

  @Override
  public String quote(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  @Override
  public int streamingFetchSize() {
    return connectorJ ? Integer.MIN_VALUE : FETCH_SIZE;
  }

  @Override
  public boolean stopsEarly() {
    return false;
  }
}

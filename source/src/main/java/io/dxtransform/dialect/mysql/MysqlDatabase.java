package io.dxtransform.dialect.mysql;

import io.dxtransform.catalog.Catalog;
import io.dxtransform.database.Connections;
import io.dxtransform.database.Database;
import io.dxtransform.database.Queries;
import io.dxtransform.database.Stage;
import io.dxtransform.database.TableConstraints;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.error.SqlState;
import io.dxtransform.memory.BlockStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** MySQL and MariaDB, through Connector/J or MariaDB's driver. */
public final class MysqlDatabase extends Database {
  /** ER_WARN_ALLOWED_PACKET_OVERFLOWED. */
  private static final int OVERFLOWED = 1301;

  private final Queries queries;
  private final MysqlSettings settings;

  public static Database of(Connections connections) throws SQLException {
    Connection connection = connections.session();
    MysqlSettings settings = new MysqlSettings(connections);
    Dialect dialect = new MysqlDialect(settings);
    SideSession side = new SideSession(connections, settings);
    Catalog catalog = new MysqlCatalog(dialect, connection, side, settings.isMariaDb());
    return new MysqlDatabase(connection, settings, dialect, catalog);
  }

  private MysqlDatabase(
      Connection connection, MysqlSettings settings, Dialect dialect, Catalog catalog) {
    super(connection, settings, dialect, catalog, new MysqlValues(settings));
    this.queries = new Queries(connection);
    this.settings = settings;
  }

  /** A connection sees all the databases of its server. */
  @Override
  public String identity(String url) {
    return url.replaceFirst("^.*?//([^/]*).*", "mysql://$1");
  }

  /** The drivers give the name that was sent, even if an anonymous account let it in. */
  @Override
  public String loginName(@Nullable String typed) throws SQLException {
    return StringUtils.substringBeforeLast(queries.text("SELECT CURRENT_USER() LIMIT 1"), "@");
  }

  @Override
  public int streamingFetchSize() {
    return settings.usesConnectorJ() ? Integer.MIN_VALUE : FETCH_SIZE;
  }

  @Override
  public boolean stopsEarly() {
    return false;
  }

  @Override
  public Stage stage(List<SubqueryColumn> columns, BlockStore store) throws SQLException {
    return new JsonStage(dialect(), values(), settings, queries, columns, store);
  }

  @Override
  public boolean pastesParameters() {
    return true;
  }

  @Override
  public SQLException statementTooLong() {
    return SqlState.LIMIT_EXCEEDED.error(
        "With its staged rows, the statement is too long for the source's max_allowed_packet."
            + " Raise that setting.");
  }

  @Override
  public long longestStatement() throws SQLException {
    return settings.maxAllowedPacket();
  }

  @Override
  public long sessionRowLimit() throws SQLException {
    return settings.rowLimit();
  }

  @Override
  public void requireNoOverflow(@Nullable SQLWarning warnings) throws SQLException {
    for (SQLWarning each = warnings; each != null; each = each.getNextWarning()) {
      if (each.getErrorCode() == OVERFLOWED) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "A value that the statement computes is too long for the source's max_allowed_packet."
                + " Raise that setting.");
      }
    }
  }

  @Override
  public TableConstraints constraints() {
    return new MysqlConstraints(connection, settings.isMariaDb());
  }
}

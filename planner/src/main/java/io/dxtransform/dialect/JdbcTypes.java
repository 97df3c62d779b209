package io.dxtransform.dialect;

import io.dxtransform.table.Kind;
import java.sql.Types;

/** The constants of {@link Types}, which also name types where there is no JDBC. */
public final class JdbcTypes {
  private JdbcTypes() {}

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
}

package io.dxtransform.dialect.mysql;

import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.error.SqlState;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Base64;
import java.util.regex.Pattern;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One column of a {@link JsonStage}, declared to suit the values that it has seen. */
final class JsonColumn {
  private static final Pattern ZERO_DATE = Pattern.compile("[-0:. ]+");

  /** The hex digits of the longest BLOB. */
  private static final int BLOB_DIGITS = 2 * 65535;

  /** The least width of text without a limit. Much more would slow the source's sorts. */
  private static final int USUAL_WIDTH = 255;

  private final SubqueryColumn column;
  private final FieldType type;
  private final Collation collation;
  private final int position;

  /** MySQL makes NULL of a date with a zero in it, where MariaDB keeps it. */
  private final boolean losesZeroDates;

  private int width;
  private boolean hasZeroDate;
  private @Nullable String obstacle;

  JsonColumn(SubqueryColumn column, int position, boolean mariaDb) {
    this.column = column;
    this.position = position;
    type = column.type();
    collation = new Collation(column);
    losesZeroDates = !mariaDb && (type.kind() == Kind.DATE || type.kind() == Kind.DATETIME);
  }

  String name() {
    return column.name();
  }

  /** Bytes as text. In hex, a blob of half the source's packet size would be too long to send. */
  String encode(byte[] bytes) {
    return inBase64() ? Base64.getEncoder().encodeToString(bytes) : Hex.encodeHexString(bytes);
  }

  private boolean inBase64() {
    return type.jdbcType() == Types.LONGVARBINARY;
  }

  /** Notes a value that the source itself held. */
  void copied(@Nullable String text) {
    width = Math.max(width, StringUtils.length(text));
    if (losesZeroDates && text != null && text.contains("-00")) {
      hasZeroDate = true;
      if (!ZERO_DATE.matcher(text).matches()) {
        obstacle = "it holds a date whose month or day is zero";
      }
    }
  }

  /** Notes a value that a step wrote. */
  void written(@Nullable String text) {
    copied(text);
    if (text != null && type.kind() == Kind.STRING && !collation.holds(text)) {
      obstacle = "a step wrote text that its character set, " + collation.charset() + ", lacks";
    }
  }

  /** The column's value, from those that {@link #declaration} declares. */
  String value() {
    String own = "v" + position;
    if (type.kind() == Kind.BYTES) {
      // MariaDB gives UNHEX of a LONGTEXT no room at all, so LEFT states the room.
      String text = isBlob() ? "LEFT(" + own + ", " + Math.max(width, BLOB_DIGITS) + ")" : own;
      return (inBase64() ? "FROM_BASE64(" : "UNHEX(") + text + ")";
    } else if (hasZeroDate) {
      return "IF(z" + position + " LIKE '0000-00-00%', FROM_DAYS(0), " + own + ")";
    }
    return MysqlTypes.is(type, "json") ? "CAST(" + own + " AS JSON)" : own;
  }

  String declaration() throws SQLException {
    if (obstacle != null) {
      throw SqlState.refusal(
          "to stage the column " + name(),
          obstacle,
          "Leave the column out, or read the table with a plain SELECT");
    }
    String path = " PATH '$[" + position + "]'";
    String own = "v" + position + " " + spelling() + path;
    // Left to itself, JSON_TABLE makes NULL of whatever it cannot convert.
    return hasZeroDate ? own + ", z" + position + " VARCHAR(26)" + path : own + " ERROR ON ERROR";
  }

  private boolean isBlob() {
    return type.jdbcType() == Types.LONGVARBINARY || width > MysqlRewriting.WIDEST_VARCHAR;
  }

  private String spelling() {
    String own = type.sourceName();
    if (type.kind() == Kind.BYTES) {
      return isBlob() ? "LONGTEXT" : "VARCHAR(" + (width + 2) + ")";
    } else if (type.kind() == Kind.STRING || type.kind() == Kind.OTHER) {
      return textSpelling() + collation.clause();
    } else if (own != null) {
      return own;
    }
    switch (type.jdbcType()) {
      case Types.NUMERIC:
      case Types.DECIMAL:
        return type.precision() == FieldType.UNLIMITED
            ? "DECIMAL(65, 30)"
            : "DECIMAL(" + type.precision() + ", " + type.scale() + ")";
      case Types.TIMESTAMP:
        return "DATETIME(" + Math.min(type.scale(), 6) + ")";
      default:
        return JDBCType.valueOf(type.jdbcType()).getName();
    }
  }

  private String textSpelling() {
    String own = type.sourceName();
    if (own != null && type.precision() > 0 && !MysqlTypes.is(type, "json")) {
      return own;
    }
    int declared = type.precision() > MysqlRewriting.WIDEST_VARCHAR ? 0 : type.precision();
    // A client sizes its own column by what a query without rows describes.
    int unlimited = width == 0 ? MysqlRewriting.WIDEST_VARCHAR : USUAL_WIDTH;
    int size = Math.max(width, declared > 0 ? declared : unlimited);
    return size > MysqlRewriting.WIDEST_VARCHAR || type.jdbcType() == Types.LONGVARCHAR
        ? "LONGTEXT"
        : "VARCHAR(" + size + ")";
  }
}

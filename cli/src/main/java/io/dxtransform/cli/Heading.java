package io.dxtransform.cli;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.codec.binary.Hex;
import org.jspecify.annotations.Nullable;

/** A column of printed output: its label, and as much of its type as a format cares about. */
final class Heading {
  enum Content {
    TEXT,
    NUMBER,
    TRUTH,
    BYTES
  }

  final String label;
  final Content content;

  Heading(String label, Content content) {
    this.label = label;
    this.content = content;
  }

  static List<Heading> of(ResultSetMetaData columns) throws SQLException {
    List<Heading> headings = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      // H2 reports a UUID as binary.
      boolean uuid = "uuid".equalsIgnoreCase(columns.getColumnTypeName(i));
      Content content = uuid ? Content.TEXT : contentOf(columns.getColumnType(i));
      headings.add(new Heading(columns.getColumnLabel(i), content));
    }
    return headings;
  }

  /** The values of the current row, as text. */
  static List<@Nullable String> read(List<Heading> headings, ResultSet result) throws SQLException {
    List<@Nullable String> row = new ArrayList<>(headings.size());
    for (int i = 1; i <= headings.size(); i++) {
      if (headings.get(i - 1).content == Content.BYTES) {
        byte[] bytes = result.getBytes(i);
        row.add(bytes == null ? null : "\\x" + Hex.encodeHexString(bytes));
      } else {
        row.add(result.getString(i));
      }
    }
    return row;
  }

  private static Content contentOf(int type) {
    switch (type) {
      case Types.TINYINT:
      case Types.SMALLINT:
      case Types.INTEGER:
      case Types.BIGINT:
      case Types.REAL:
      case Types.FLOAT:
      case Types.DOUBLE:
      case Types.NUMERIC:
      case Types.DECIMAL:
        return Content.NUMBER;
      case Types.BIT:
      case Types.BOOLEAN:
        return Content.TRUTH;
      case Types.BINARY:
      case Types.VARBINARY:
      case Types.LONGVARBINARY:
      case Types.BLOB:
        return Content.BYTES;
      default:
        return Content.TEXT;
    }
  }
}

package io.dxtransform.cli;

import io.dxtransform.dialect.JdbcTypes;
import io.dxtransform.table.Kind;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.codec.binary.Hex;
import org.jspecify.annotations.Nullable;

/** A column of printed output: its label, and as much of its type as a format cares about. */
final class OutputColumn {
  enum Content {
    TEXT,
    NUMBER,
    BOOLEAN,
    BYTES
  }

  final String label;
  final Content content;

  OutputColumn(String label, Content content) {
    this.label = label;
    this.content = content;
  }

  static List<OutputColumn> of(ResultSetMetaData metadata) throws SQLException {
    List<OutputColumn> columns = new ArrayList<>();
    for (int i = 1; i <= metadata.getColumnCount(); i++) {
      // H2 reports a UUID as binary.
      boolean uuid = "uuid".equalsIgnoreCase(metadata.getColumnTypeName(i));
      Content content = uuid ? Content.TEXT : contentOf(metadata.getColumnType(i));
      columns.add(new OutputColumn(metadata.getColumnLabel(i), content));
    }
    return columns;
  }

  /** The values of the current row, as text. */
  static List<@Nullable String> read(List<OutputColumn> columns, ResultSet result)
      throws SQLException {
    List<@Nullable String> row = new ArrayList<>(columns.size());
    for (int i = 1; i <= columns.size(); i++) {
      if (columns.get(i - 1).content == Content.BYTES) {
        byte[] bytes = result.getBytes(i);
        row.add(bytes == null ? null : "\\x" + Hex.encodeHexString(bytes));
      } else {
        row.add(result.getString(i));
      }
    }
    return row;
  }

  private static Content contentOf(int type) {
    Kind kind = JdbcTypes.kindOf(type);
    if (kind.isNumber()) {
      return Content.NUMBER;
    }
    return kind == Kind.BOOL ? Content.BOOLEAN : kind == Kind.BYTES ? Content.BYTES : Content.TEXT;
  }
}

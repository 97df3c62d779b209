package io.dxtransform.dialect.mysql;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.database.Binding;
import io.dxtransform.database.ColumnMapping.CellPrinter;
import io.dxtransform.database.Queries;
import io.dxtransform.database.Stage;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.error.SqlState;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A stage as JSON_TABLE over an array of rows. A large one goes ahead in pieces, as session
 * variables, since no statement may exceed max_allowed_packet.
 */
final class JsonStage implements Stage {
  /**
   * JSON_TABLE decodes escapes into the character set of its text. A bare parameter has the
   * connection's, or none where Connector/J sends it in hex.
   */
  static final String TEXT_PARAMETER = "CONVERT(? USING utf8mb4)";

  /** Rows are gathered in pieces of about this many characters, which any packet can take. */
  private static final int PIECE = 1 << 12;

  /** The size at which a variable is full. Its text is copied several times on its way. */
  private static final int USUAL_VARIABLE = 1 << 20;

  /** The rest of a SET statement, and the packet's header. */
  private static final int SET_BYTES = 128;

  private final Rewriting rewriting;
  private final CellPrinter[] printers;
  private final long longestStatement;
  private final boolean textAsBytes;
  private final Dialect dialect;
  private final List<SubqueryColumn> columns;
  private final List<JsonColumn> jsonColumns = new ArrayList<>();
  private final List<String> pieces = new ArrayList<>();
  private final SessionVariables variables;
  private final StringBuilder piece = new StringBuilder("[");
  private long chars;

  JsonStage(
      Dialect dialect,
      ValueCodec codec,
      MysqlSession session,
      Queries queries,
      List<SubqueryColumn> columns)
      throws SQLException {
    this.rewriting = Objects.requireNonNull(dialect.rewriting());
    this.printers = codec.printers(columns);
    this.longestStatement = session.maxAllowedPacket();
    this.textAsBytes = MysqlRewriting.fetchesTextAsBytes(session);
    this.dialect = dialect;
    this.variables = new SessionVariables(queries);
    this.columns = columns;
    columns.forEach(
        column -> jsonColumns.add(new JsonColumn(column, jsonColumns.size(), session.isMariaDb())));
  }

  @Override
  public void copy(int index, ResultSet row, int position) throws SQLException {
    boolean binary = columns.get(index).type().kind() == Kind.BYTES;
    String text;
    if (binary || textAsBytes) {
      byte[] bytes = row.getBytes(position);
      text =
          bytes == null
              ? null
              : binary
                  ? jsonColumns.get(index).encode(bytes)
                  : new String(bytes, StandardCharsets.UTF_8);
    } else {
      text = row.getString(position);
    }
    jsonColumns.get(index).copied(text);
    append(index, text);
  }

  @Override
  public void put(int index, Column value) {
    String text = value.getRawData() == null ? null : textOf(value, index);
    jsonColumns.get(index).written(text);
    append(index, text);
  }

  private String textOf(Column value, int index) {
    FieldType type = columns.get(index).type();
    if (type.kind() == Kind.BYTES) {
      return jsonColumns.get(index).encode(Objects.requireNonNull(value.asBytes()));
    }
    // Numbers print as a driver shows them, and a FLOAT with fewer digits than it holds.
    return type.kind().isNumber() ? String.valueOf(value.asString()) : printers[index].print(value);
  }

  private void append(int index, @Nullable String text) {
    if (index > 0) {
      piece.append(',');
    }
    if (text == null) {
      piece.append("null");
      return;
    }
    // A JSON library would allocate six times the text beforehand, which a long value cannot
    // afford.
    piece.append('"');
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == '"' || c == '\\') {
        piece.append('\\').append(c);
      } else if (c >= ' ' && c < 127) {
        piece.append(c);
      } else {
        // ASCII arrives whole in whatever character set the connection has.
        piece.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
      }
    }
    piece.append('"');
  }

  @Override
  public void endRow() {
    piece.append("],[");
    if (piece.length() > PIECE) {
      endPiece();
    }
  }

  private void endPiece() {
    if (piece.length() > 1) {
      pieces.add(piece.substring(0, piece.length() - 2));
      chars += piece.length();
      piece.setLength(1);
      piece.trimToSize();
    }
  }

  @Override
  public long bytes() {
    return 3 * (chars + piece.length());
  }

  @Override
  public long statementBytes() {
    // Each variable repeats the SELECT, which takes about this much for a column.
    long select =
        columns.stream().mapToLong(column -> 160 + 3L * column.name().length()).sum() + 160;
    int sent = variables.names().size();
    return sent > 0 ? sent * select : select + 2 * (chars + piece.length());
  }

  @Override
  public String select(List<Binding> bindings) throws SQLException {
    StringJoiner values = new StringJoiner(", ").setEmptyValue("1 AS dx_row");
    StringJoiner declared = new StringJoiner(", ").setEmptyValue("dx_row FOR ORDINALITY");
    for (JsonColumn column : jsonColumns) {
      values.add(column.value() + " AS " + dialect.quote(column.name()));
      declared.add(column.declaration());
    }
    String head = "SELECT " + values + " FROM JSON_TABLE(";
    String tail = ", '$[*]' COLUMNS (" + declared + ")) dx_stage";
    if (variables.names().isEmpty()) {
      endPiece();
      String rows = array(pieces);
      pieces.clear();
      bindings.add((statement, position) -> statement.setString(position, rows));
      return head + TEXT_PARAMETER + tail + rewriting.fence();
    }
    return variables.names().stream()
            .map(variable -> head + variable + tail)
            .collect(Collectors.joining(" UNION ALL "))
        + rewriting.fence();
  }

  private static String array(List<String> pieces) {
    return "[" + String.join(",", pieces) + "]";
  }

  @Override
  public void sendAhead() throws SQLException {
    endPiece();
    long most = longestStatement - SET_BYTES;
    long usual = Math.min(most, USUAL_VARIABLE);
    for (int from = 0, to = 0; from < pieces.size(); from = to) {
      long size = literalBytes(pieces.get(to++));
      if (size > most) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "A staged row is too large for the source's max_allowed_packet. Raise that setting.");
      }
      while (to < pieces.size() && (size += literalBytes(pieces.get(to))) <= usual) {
        to++;
      }
      variables.add(array(pieces.subList(from, to)));
    }
    pieces.clear();
  }

  /** The length of a piece and its comma once a driver has escaped them, or written them in hex. */
  private long literalBytes(String text) throws SQLException {
    long escapes =
        dialect.settings().backslashEscapes()
            ? text.chars().filter(c -> c == '"' || c == '\'' || c == '\\').count()
            : text.length();
    return text.length() + escapes + 2;
  }

  @Override
  public void release() throws SQLException {
    variables.clear();
  }
}

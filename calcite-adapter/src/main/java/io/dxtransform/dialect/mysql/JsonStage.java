package io.dxtransform.dialect.mysql;

import com.alibaba.datax.common.element.Column;
import com.alibaba.fastjson2.JSON;
import com.alibaba.fastjson2.JSONWriter;
import io.dxtransform.dialect.Binding;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Queries;
import io.dxtransform.dialect.Stage;
import io.dxtransform.error.SqlState;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.commons.codec.binary.Hex;
import org.jspecify.annotations.Nullable;

/**
 * A stage as JSON_TABLE over an array of rows. A large one goes ahead in pieces, as session
 * variables, since no statement may exceed max_allowed_packet.
 */
final class JsonStage implements Stage {
  /** Escaping can double a piece, and the rest leaves room to spare. */
  private static final int EXPANSION = 4;

  private static final int PIECE = 1 << 16;

  private final MysqlRewriting rewriting;
  private final Dialect dialect;
  private final Queries queries;
  private final List<Slot> slots;
  private final List<JsonColumn> columns = new ArrayList<>();
  private final List<String> pieces = new ArrayList<>();
  private final List<String> variables = new ArrayList<>();
  private final StringBuilder piece = new StringBuilder("[");
  private long chars;

  JsonStage(MysqlRewriting rewriting, Dialect dialect, Queries queries, List<Slot> slots) {
    this.rewriting = rewriting;
    this.dialect = dialect;
    this.queries = queries;
    this.slots = slots;
    slots.forEach(slot -> columns.add(new JsonColumn(slot, columns.size(), rewriting.isMariaDb())));
  }

  @Override
  public void copy(int slot, ResultSet row, int position) throws SQLException {
    String text = row.getString(position);
    columns.get(slot).copied(text);
    append(slot, text);
  }

  @Override
  public void put(int slot, Column value) {
    String text = value.getRawData() == null ? null : textOf(value, slots.get(slot).type());
    columns.get(slot).written(text);
    append(slot, text);
  }

  private String textOf(Column value, FieldType type) {
    if (type.kind() == Kind.BYTES) {
      return Hex.encodeHexString(value.asBytes());
    }
    // Numbers print as a driver shows them, and a FLOAT with fewer digits than it holds.
    return type.kind().isNumber()
        ? String.valueOf(value.asString())
        : dialect.values().print(value, type);
  }

  private void append(int slot, @Nullable String text) {
    if (slot > 0) {
      piece.append(',');
    }
    // ASCII arrives whole in whatever character set the connection has.
    piece.append(
        text == null ? "null" : JSON.toJSONString(text, JSONWriter.Feature.EscapeNoneAscii));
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
    }
  }

  @Override
  public long bytes() {
    return 3 * (chars + piece.length());
  }

  @Override
  public String select(List<Binding> bindings) throws SQLException {
    endPiece();
    StringJoiner values = new StringJoiner(", ").setEmptyValue("1 AS dx_row");
    StringJoiner declared = new StringJoiner(", ").setEmptyValue("dx_row FOR ORDINALITY");
    for (JsonColumn column : columns) {
      values.add(column.value() + " AS " + dialect.quote(column.name()));
      declared.add(column.declaration());
    }
    String head = "SELECT " + values + " FROM JSON_TABLE(";
    String tail = ", '$[*]' COLUMNS (" + declared + ")) dx_stage";
    if (chars <= 2 * PIECE) {
      String rows = "[" + String.join(",", pieces) + "]";
      bindings.add((statement, position) -> statement.setString(position, rows));
      return head + "?" + tail + rewriting.fence();
    }
    sendAhead();
    return variables.stream()
            .map(variable -> head + variable + tail)
            .collect(Collectors.joining(" UNION ALL "))
        + rewriting.fence();
  }

  private void sendAhead() throws SQLException {
    long most = rewriting.packet() / EXPANSION;
    for (int from = 0, to = 0; from < pieces.size(); from = to) {
      long size = pieces.get(to++).length();
      if (size > most) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "A staged row is too large for the source's max_allowed_packet. Raise that setting.");
      }
      while (to < pieces.size() && (size += pieces.get(to).length()) <= most) {
        to++;
      }
      String variable = rewriting.newVariable();
      variables.add(variable);
      queries.run(
          "SET " + variable + " = ?", "[" + String.join(",", pieces.subList(from, to)) + "]");
    }
    pieces.clear();
  }

  @Override
  public void release() throws SQLException {
    if (!variables.isEmpty()) {
      queries.run("SET " + String.join(" = NULL, ", variables) + " = NULL");
    }
  }
}

package io.dxtransform.dialect.mysql;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.dialect.Binding;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Queries;
import io.dxtransform.dialect.Stage;
import io.dxtransform.error.SqlState;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A stage as JSON_TABLE over an array of rows. A large one goes ahead in pieces, as session
 * variables, since no statement may exceed max_allowed_packet.
 */
final class JsonStage implements Stage {
  /** Escaping can double a piece, and a character can take three bytes. */
  private static final int EXPANSION = 4;

  private static final int PIECE = 1 << 16;

  private final MysqlRewriting rewriting;
  private final Dialect dialect;
  private final Queries queries;
  private final List<Slot> slots;
  private final int[] widths;
  private final List<String> pieces = new ArrayList<>();
  private final List<String> variables = new ArrayList<>();
  private final StringBuilder piece = new StringBuilder("[");
  private long chars;

  JsonStage(MysqlRewriting rewriting, Dialect dialect, Queries queries, List<Slot> slots) {
    this.rewriting = rewriting;
    this.dialect = dialect;
    this.queries = queries;
    this.slots = slots;
    this.widths = new int[slots.size()];
  }

  @Override
  public void copy(int slot, ResultSet row, int position) throws SQLException {
    append(slot, row.getString(position));
  }

  @Override
  public void put(int slot, Column value) {
    append(slot, value.getRawData() == null ? null : dialect.print(value, slots.get(slot).type()));
  }

  private void append(int slot, @Nullable String text) {
    if (slot > 0) {
      piece.append(',');
    }
    piece.append(text == null ? "null" : com.alibaba.fastjson2.JSON.toJSONString(text));
    widths[slot] = Math.max(widths[slot], StringUtils.length(text));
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
    StringJoiner columns = new StringJoiner(", ").setEmptyValue("dx_row FOR ORDINALITY");
    for (int i = 0; i < slots.size(); i++) {
      Slot slot = slots.get(i);
      String value = slot.type().kind() == Kind.BYTES ? "UNHEX(v" + i + ")" : "v" + i;
      if (MysqlTypes.is(slot.type(), "json")) {
        value = "CAST(" + value + " AS JSON)";
      }
      values.add(value + " AS " + dialect.quote(slot.name()));
      columns.add("v" + i + " " + declaration(slot, widths[i]) + " PATH '$[" + i + "]'");
    }
    String head = "SELECT " + values + " FROM JSON_TABLE(";
    String tail = ", '$[*]' COLUMNS (" + columns + ")) dx_stage";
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
      queries.run("SET " + variable + " = ?", "[" + String.join(",", pieces.subList(from, to)) + "]");
    }
    pieces.clear();
  }

  @Override
  public void release() throws SQLException {
    if (!variables.isEmpty()) {
      queries.run("SET " + String.join(" = NULL, ", variables) + " = NULL");
    }
  }

  private static String declaration(Slot slot, int width) {
    FieldType type = slot.type();
    String own = type.sourceName();
    if (type.kind() == Kind.BYTES) {
      return width > MysqlRewriting.WIDEST_VARCHAR ? "LONGTEXT" : "VARCHAR(" + (width + 2) + ")";
    } else if (type.kind() == Kind.STRING || type.kind() == Kind.OTHER) {
      int size = Math.max(Math.max(width, type.precision()), 1);
      String text = size > MysqlRewriting.WIDEST_VARCHAR ? "LONGTEXT" : "VARCHAR(" + size + ")";
      return (own != null && type.kind() == Kind.STRING && type.precision() > 0 ? own : text)
          + (" CHARACTER SET " + MysqlRewriting.charsetOf(slot))
          + (" COLLATE " + MysqlRewriting.collationOf(slot));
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
}

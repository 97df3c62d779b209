package io.dxtransform.dialect.mysql;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.database.Binding;
import io.dxtransform.database.ByteBuilder;
import io.dxtransform.database.ColumnMapping.CellPrinter;
import io.dxtransform.database.Queries;
import io.dxtransform.database.Stage;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.database.WireParameter;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.error.SqlState;
import io.dxtransform.memory.BlockStore;
import io.dxtransform.memory.SpillFile;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.commons.codec.binary.Hex;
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
  private final SessionVariables variables;
  private final BlockStore store;
  private final long variableBytes;
  private final boolean backslashEscapes;

  /** The full arrays, each of which becomes a variable. */
  private final List<SpillFile.Block> arrays = new ArrayList<>();

  /** The array that is being gathered, without its closing bracket. */
  private final ByteBuilder gathered = new ByteBuilder();

  /** How many of its characters a driver would escape. */
  private long escapes;

  JsonStage(
      Dialect dialect,
      ValueCodec codec,
      MysqlSession session,
      Queries queries,
      List<SubqueryColumn> columns,
      BlockStore store)
      throws SQLException {
    this.rewriting = Objects.requireNonNull(dialect.rewriting());
    this.printers = codec.printers(columns);
    this.longestStatement = session.maxAllowedPacket();
    this.textAsBytes = MysqlRewriting.fetchesTextAsBytes(session);
    this.dialect = dialect;
    this.variables = new SessionVariables(queries);
    this.columns = columns;
    this.store = store;
    this.variableBytes =
        Math.min(longestStatement - SET_BYTES, Math.min(USUAL_VARIABLE, store.blockSize()));
    this.backslashEscapes = dialect.settings().backslashEscapes();
    columns.forEach(
        column -> jsonColumns.add(new JsonColumn(column, jsonColumns.size(), session.isMariaDb())));
  }

  @Override
  public @Nullable Object cell(int index, ResultSet row, int position) throws SQLException {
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
    return text;
  }

  @Override
  public @Nullable Object cell(int index, Column value) {
    String text = value.getRawData() == null ? null : textOf(value, index);
    jsonColumns.get(index).written(text);
    return text;
  }

  private String textOf(Column value, int index) {
    FieldType type = columns.get(index).type();
    if (type.kind() == Kind.BYTES) {
      return jsonColumns.get(index).encode(Objects.requireNonNull(value.asBytes()));
    }
    // Numbers print as a driver shows them, and a FLOAT with fewer digits than it holds.
    return type.kind().isNumber() ? String.valueOf(value.asString()) : printers[index].print(value);
  }

  @Override
  public void add(@Nullable Object[] cells) throws SQLException {
    int start = gathered.length();
    long escapesBefore = escapes;
    gathered.append(start == 0 ? '[' : ',').append('[');
    for (int i = 0; i < cells.length; i++) {
      if (i > 0) {
        gathered.append(',');
      }
      append((String) cells[i]);
    }
    gathered.append(']');
    if (start > 0 && literalBytes(gathered.length(), escapes) > variableBytes) {
      // The row starts the next array, and its comma closes this one.
      gathered.set(start, ']');
      store(start + 1, escapesBefore);
      gathered.prepend('[');
    }
  }

  private void append(@Nullable String text) {
    if (text == null) {
      gathered.append('n').append('u').append('l').append('l');
      return;
    }
    // A JSON library would allocate six times the text beforehand, which a long value cannot
    // afford.
    gathered.append('"');
    escapes += 2;
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c == '"' || c == '\\') {
        gathered.append('\\').append(c);
        escapes += 2;
      } else if (c >= ' ' && c < 127) {
        gathered.append(c);
        escapes += c == '\'' ? 1 : 0;
      } else {
        // ASCII arrives whole in whatever character set the connection has.
        gathered.append('\\').append('u');
        for (int shift = 12; shift >= 0; shift -= 4) {
          gathered.append(Character.forDigit(c >> shift & 15, 16));
        }
        escapes++;
      }
    }
    gathered.append('"');
  }

  /** The length of an array once a driver has escaped it, or written it in hex. */
  private long literalBytes(int length, long escaped) {
    return 2 + length + (backslashEscapes ? escaped : length);
  }

  private void store(int length, long escaped) throws SQLException {
    if (literalBytes(length, escaped) > longestStatement - SET_BYTES + 2) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A staged row is too large for the source's max_allowed_packet. Raise that setting.");
    }
    arrays.add(gathered.moveTo(store, length));
    escapes -= escaped;
  }

  private void storeRest() throws SQLException {
    if (gathered.length() > 0) {
      store(gathered.append(']').length(), escapes);
      gathered.trim();
    }
  }

  @Override
  public void finish() throws SQLException {
    if (!arrays.isEmpty()) {
      storeRest();
    }
  }

  @Override
  public long bytes() {
    return 3L * gathered.length();
  }

  @Override
  public long statementBytes() {
    // Each variable repeats the SELECT, which takes about this much for a column.
    long select =
        columns.stream().mapToLong(column -> 160 + 3L * column.name().length()).sum() + 160;
    int sent = variables.names().size();
    return sent > 0 ? sent * select : select + 2L * gathered.length();
  }

  @Override
  public String select(List<Binding> bindings) throws SQLException {
    return select(
        rows -> {
          bindings.add((statement, position) -> statement.setString(position, rows));
          return TEXT_PARAMETER;
        });
  }

  /** Hex digits read alike under every sql_mode. */
  @Override
  public String select(int first, List<WireParameter> parameters) throws SQLException {
    return select(
        rows ->
            TEXT_PARAMETER.replace(
                "?", "X'" + Hex.encodeHexString(rows.getBytes(StandardCharsets.US_ASCII)) + "'"));
  }

  /** The function gives the expression for rows that were not sent ahead. */
  private String select(UnaryOperator<String> inline) throws SQLException {
    StringJoiner values = new StringJoiner(", ").setEmptyValue("1 AS dx_row");
    StringJoiner declared = new StringJoiner(", ").setEmptyValue("dx_row FOR ORDINALITY");
    for (JsonColumn column : jsonColumns) {
      values.add(column.value() + " AS " + dialect.quote(column.name()));
      declared.add(column.declaration());
    }
    String head = "SELECT " + values + " FROM JSON_TABLE(";
    String tail = ", '$[*]' COLUMNS (" + declared + ")) dx_stage";
    if (variables.names().isEmpty()) {
      String rows = gathered.length() == 0 ? "[]" : gathered.append(']').take();
      return head + inline.apply(rows) + tail + rewriting.fence();
    }
    return variables.names().stream()
            .map(variable -> head + variable + tail)
            .collect(Collectors.joining(" UNION ALL "))
        + rewriting.fence();
  }

  @Override
  public boolean sendAheadIfOver(long bytes) throws SQLException {
    if (arrays.isEmpty() && statementBytes() <= bytes) {
      return false;
    }
    storeRest();
    for (SpillFile.Block array : arrays) {
      variables.add(new String(array.read(), StandardCharsets.US_ASCII));
    }
    arrays.clear();
    return true;
  }

  @Override
  public void release() throws SQLException {
    variables.clear();
  }
}

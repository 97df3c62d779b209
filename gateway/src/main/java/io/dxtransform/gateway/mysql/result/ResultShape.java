package io.dxtransform.gateway.mysql.result;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.dxtransform.dialect.mysql.MysqlSession;
import io.dxtransform.error.SqlState;
import io.dxtransform.gateway.mysql.packet.CharacterSet;
import io.dxtransform.gateway.mysql.packet.ColumnDefinition;
import io.dxtransform.gateway.mysql.packet.ColumnTypes;
import io.dxtransform.gateway.mysql.packet.ServerProfile;
import io.dxtransform.gateway.mysql.sql.ClientSql;
import io.dxtransform.plan.ColumnMetadata;
import io.dxtransform.plan.QueryPlan;
import io.dxtransform.plan.StreamPlan;
import io.dxtransform.plan.StreamedColumn;
import io.dxtransform.table.Kind;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the columns of a plan's SQL into those that the transformed copy would give. */
final class ResultShape {
  private final QueryPlan plan;
  private final Map<String, String> labels;
  private final ServerProfile server;
  private final boolean binary;

  /** That of character_set_results; null if each column keeps its own, or no column is ours. */
  private final @Nullable CharacterSet results;

  /** It may ask the session for its settings, so make it before the SQL is sent. */
  ResultShape(QueryPlan plan, ClientSql sql, RelayedSession relay, boolean binary)
      throws SQLException {
    this.plan = plan;
    this.labels = sql.labels();
    this.server = relay.server();
    this.binary = binary;
    results =
        plan.passes()
            ? null
            : server.characterSet(
                ((MysqlSession) relay.source().dialect().settings()).resultCharset());
  }

  boolean isBinary() {
    return binary;
  }

  /** Changes the source's definitions, and returns those that the client gets. */
  List<ColumnDefinition> shown(List<ColumnDefinition> columns) {
    StreamPlan stream = plan.stream;
    List<ColumnDefinition> shown =
        columns.subList(0, stream == null ? columns.size() : stream.columns.size());
    for (int i = 0; i < shown.size(); i++) {
      ColumnDefinition column = shown.get(i);
      ColumnMetadata ours = i < plan.columns.size() ? plan.columns.get(i) : null;
      if (ours != null) {
        describe(column, ours, stream == null ? null : stream.columns.get(i));
      }
      labels.forEach(
          (sent, typed) ->
              column.label =
                  new String(column.label, ISO_8859_1).replace(sent, typed).getBytes(ISO_8859_1));
    }
    return shown;
  }

  private void describe(
      ColumnDefinition column, ColumnMetadata ours, @Nullable StreamedColumn streamed) {
    column.flags &= ~ColumnDefinition.NOT_NULL;
    column.flags |= ours.field.nullable() ? 0 : ColumnDefinition.NOT_NULL;
    if (!ours.typed) {
      return;
    }
    int code = CopyTypes.codeOf(ours.field.type());
    // A binary cell that the source makes can be read only as the type that the source gave it.
    if (!binary
        || streamed != null
        || (ColumnTypes.isAlwaysText(code) && ColumnTypes.isAlwaysText(column.type))) {
      int collation =
          column.collation != ColumnDefinition.BINARY_COLLATION
              ? column.collation
              : results != null ? results.defaultCollation() : storedCollation(streamed);
      CopyTypes.retype(
          column,
          ours.field.type(),
          collation,
          server.characterSetOf(collation).longestCharacter());
    }
  }

  private int storedCollation(@Nullable StreamedColumn column) {
    return server.collationId(
        column == null || plan.stream == null
            ? null
            : plan.stream.tables.get(column.table).table.subqueryColumn(column.field).collation());
  }

  /**
   * The character set in which the source would send a changed column, once it is {@link #shown}.
   */
  CharacterSet charsetOf(ColumnDefinition column, StreamedColumn streamed) throws SQLException {
    // Under character_set_results = binary, text keeps its stored bytes.
    boolean stored =
        column.collation == ColumnDefinition.BINARY_COLLATION
            && streamed.type.kind() == Kind.STRING;
    CharacterSet charset =
        server.characterSetOf(stored ? storedCollation(streamed) : column.collation);
    if (!charset.isKnown()) {
      throw SqlState.refusal(
          "to send a changed column in " + charset.name(),
          "the gateway cannot write that character set",
          "Set character_set_results to utf8mb4");
    }
    return charset;
  }
}

package io.dxtransform.gateway.mysql;

import com.google.common.base.Splitter;
import io.dxtransform.error.SqlState;
import io.dxtransform.gateway.mysql.packet.CharacterSet;
import io.dxtransform.gateway.mysql.packet.ClientPackets;
import io.dxtransform.gateway.mysql.packet.ColumnDefinition;
import io.dxtransform.gateway.mysql.packet.MalformedPacket;
import io.dxtransform.gateway.mysql.packet.Payload;
import io.dxtransform.gateway.mysql.packet.PayloadBuilder;
import io.dxtransform.gateway.mysql.result.BoundParameters;
import io.dxtransform.gateway.mysql.result.OpenCursor;
import io.dxtransform.gateway.mysql.result.PlanRelay;
import io.dxtransform.gateway.mysql.result.RelayedSession;
import io.dxtransform.gateway.mysql.result.Reply;
import io.dxtransform.gateway.mysql.result.SourceStatement;
import io.dxtransform.gateway.mysql.sql.ClientSql;
import io.dxtransform.plan.Plan;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One session's prepared statements, and the commands on them. */
final class PreparedCommands {
  /** The source has a limit for all its sessions, of 16,382 by default. */
  private static final int MOST_STATEMENTS = 2048;

  private static final int MOST_PARAMETERS = 0xFFFF;
  private static final int LONGEST_PATTERN = 256;

  /** MariaDB's name for the statement that was prepared last. */
  private static final int LAST_PREPARED = -1;

  private final StatementRunner runner;
  private final RelayedSession relay;
  private final Map<Integer, ClientStatement> statements = new HashMap<>();

  /** How many more bytes of text and long data the session may hold. */
  private long room;

  private int lastId;

  private final class ClientStatement {
    final String text;
    final String schema;
    final SourceStatement source = new SourceStatement(relay);
    final Map<Integer, PayloadBuilder> longData = new HashMap<>(0);
    int[] types = {};
    ClientSql sql;
    long generation;
    @Nullable OpenCursor cursor;

    /** Long data gets no answer, so its failure waits for the execution. */
    @Nullable SQLException failure;

    ClientStatement(String text) throws SQLException {
      this.text = text;
      sql = runner.read(text);
      schema = currentSchema();
      generation = generation();
    }

    void dropLongData() {
      longData.values().forEach(value -> room += value.length());
      longData.clear();
      failure = null;
    }

    void closeCursor() {
      if (cursor != null) {
        cursor.close();
        cursor = null;
      }
    }
  }

  PreparedCommands(StatementRunner runner, int mostBytes) {
    this.runner = runner;
    this.relay = runner.relay();
    this.room = mostBytes;
  }

  private String currentSchema() throws SQLException {
    return relay.source().dialect().settings().currentSchema();
  }

  /** It changes with each setting that can change what a text means. */
  private long generation() {
    return relay.source().catalog().cache().generation();
  }

  void prepare(String text) throws SQLException, IOException {
    lastId = lastId == Integer.MAX_VALUE ? 1 : lastId + 1;
    int id = lastId;
    runner.runPrepared(
        text,
        () -> {
          if (statements.size() == MOST_STATEMENTS
              || statements.containsKey(id)
              || weight(text) > room) {
            throw new SQLException(
                "The session holds too many prepared statements. Close some.", "42000", 1461);
          }
          ClientStatement statement = new ClientStatement(text);
          SourceStatement.Described described = describe(statement.sql, statement.source);
          statement.types = new int[described.parameters().size()];
          Arrays.fill(statement.types, -1);
          statements.put(id, statement);
          room -= weight(text);
          described.write(relay, id);
          return null;
        });
  }

  /** The text is kept as typed and as planned. */
  private static long weight(String text) {
    return 2L * text.length();
  }

  private SourceStatement.Described describe(ClientSql sql, SourceStatement source)
      throws SQLException {
    if (sql.action() != ClientSql.Action.PLAN) {
      return new SourceStatement.Described(List.of(), List.of());
    }
    Plan plan = runner.plan(sql);
    if (plan.parameters > MOST_PARAMETERS) {
      throw new SQLException("Prepared statement contains too many placeholders", "HY000", 1390);
    }
    return source.describe(plan, sql, runner.charset());
  }

  /** Answers COM_FIELD_LIST with the columns of the transformed table, without their defaults. */
  void listFields(Payload packet) throws SQLException, IOException {
    CharacterSet charset = runner.charset();
    String text =
        "SELECT * FROM " + relay.source().dialect().quote(charset.decode(packet.terminatedBytes()));
    Pattern wanted = likePattern(charset.decode(packet.terminatedBytes()));
    runner.runPrepared(
        text,
        () -> {
          SourceStatement source = new SourceStatement(relay);
          List<ColumnDefinition> columns = describe(runner.read(text), source).columns();
          source.close();
          ClientPackets client = relay.client();
          for (ColumnDefinition column : columns) {
            if (wanted.matcher(charset.decode(column.label)).matches()) {
              client.write(
                  column.write(client.packet(), relay.extendedMetadata()).int1(Payload.NULL));
            }
          }
          client.writeEof(relay.done());
          return null;
        });
  }

  /** Each run between two percent signs takes its first match, so matching never backtracks far. */
  private static Pattern likePattern(String like) {
    if (like.length() > LONGEST_PATTERN) {
      throw new MalformedPacket();
    }
    List<String> runs =
        Splitter.on('%')
            .splitToStream(like.isEmpty() ? "%" : like)
            .map(
                run ->
                    Pattern.quote(run).replaceAll("(?<!\\\\)_", "\\\\E.\\\\Q").replace("\\_", "_"))
            .toList();
    StringBuilder regex = new StringBuilder(runs.get(0));
    for (int i = 1; i < runs.size(); i++) {
      regex.append(i < runs.size() - 1 ? "(?>.*?" + runs.get(i) + ")" : ".*" + runs.get(i));
    }
    return Pattern.compile(regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  }

  /** Null, after an error to the client, if the packet names none. */
  private @Nullable ClientStatement named(Payload packet) throws IOException {
    int id = packet.int4();
    ClientStatement statement = statements.get(id == LAST_PREPARED ? lastId : id);
    if (statement == null) {
      fail("Unknown prepared statement handler (" + Integer.toUnsignedString(id) + ")", 1243);
    }
    return statement;
  }

  private void fail(String message, int code) throws IOException {
    ErrorReply.write(new SQLException(message, "HY000", code), relay.client(), runner.charset());
  }

  void execute(Payload packet) throws SQLException, IOException {
    ClientStatement statement = named(packet);
    if (statement == null) {
      return;
    }
    boolean wantsCursor = (packet.int1() & 1) != 0;
    packet.skip(4);
    statement.closeCursor();
    runner.runPrepared(
        statement.text,
        () -> {
          BoundParameters values;
          try {
            if (statement.failure != null) {
              throw statement.failure;
            }
            values =
                new BoundParameters(packet, statement.types, statement.longData, runner.charset());
          } finally {
            statement.dropLongData();
          }
          Reply reply =
              runner.execute(
                  current(statement), new PlanRelay.Binary(statement.source, values, wantsCursor));
          statement.cursor = reply.cursor();
          return reply;
        });
  }

  /** The statement as it reads now. The source would keep it in its database, and a plan cannot. */
  private ClientSql current(ClientStatement statement) throws SQLException {
    if (statement.generation != generation()) {
      if (!statement.schema.equals(currentSchema())) {
        throw SqlState.refusal(
            "the prepared statement", "it was prepared in another database", "Prepare it again");
      }
      statement.sql = runner.read(statement.text);
      statement.generation = generation();
    }
    return statement.sql;
  }

  void fetch(Payload packet) throws SQLException, IOException {
    ClientStatement statement = named(packet);
    if (statement == null) {
      return;
    }
    long rows = packet.integer(4);
    OpenCursor cursor = statement.cursor;
    if (cursor == null) {
      fail("The statement has no open cursor.", 1421);
      return;
    }
    statement.cursor = null;
    try {
      runner.runPrepared(
          statement.text,
          () -> {
            Reply reply = runner.fetch(cursor, rows);
            statement.cursor = reply.cursor();
            return reply;
          });
    } finally {
      if (statement.cursor == null) {
        cursor.close();
      }
    }
  }

  /** It gets no answer, not even for a statement that does not exist. */
  void addLongData(Payload packet) {
    int id = packet.int4();
    int index = packet.int2();
    ClientStatement statement = statements.get(id == LAST_PREPARED ? lastId : id);
    if (statement == null || statement.failure != null) {
      return;
    } else if (index >= statement.types.length) {
      statement.failure =
          new SQLException("Incorrect arguments to mysqld_stmt_send_long_data", "HY000", 1210);
    } else if (packet.remaining() > room) {
      statement.failure =
          SqlState.LIMIT_EXCEEDED.error("The long data is over the gateway's limit on messages.");
    } else {
      room -= packet.remaining();
      statement
          .longData
          .computeIfAbsent(index, key -> new PayloadBuilder())
          .bytes(packet.array(), packet.position(), packet.remaining());
    }
  }

  void reset(Payload packet) throws SQLException, IOException {
    ClientStatement statement = named(packet);
    if (statement != null) {
      statement.dropLongData();
      if (statement.cursor != null) {
        statement.closeCursor();
        statement.source.reset();
      }
      relay.client().writeOk(relay.done());
    }
  }

  /** It gets no answer either. */
  void close(Payload packet) throws SQLException {
    int id = packet.int4();
    ClientStatement statement = statements.remove(id == LAST_PREPARED ? lastId : id);
    if (statement != null) {
      room += weight(statement.text);
      statement.dropLongData();
      statement.closeCursor();
      statement.source.close();
    }
  }

  /** Ends the audit records of cursors that are still open. */
  void closeCursors() {
    statements.values().forEach(ClientStatement::closeCursor);
  }
}

package io.dxtransform.gateway.mysql.packet;

import io.dxtransform.error.SqlState;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Connection;
import org.mariadb.jdbc.Statement;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.client.ReadableByteBuf;
import org.mariadb.jdbc.client.socket.Reader;
import org.mariadb.jdbc.client.socket.Writer;
import org.mariadb.jdbc.client.util.ClosableLock;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.mariadb.jdbc.message.ClientMessage;
import org.mariadb.jdbc.message.server.OkPacket;

/**
 * Sends and reads packets on a connection that MariaDB Connector/J opened, below JDBC and above
 * that driver's TLS and compression. The two take turns: each reads its answer to the end before
 * the other sends anything.
 */
public final class SourcePackets {
  /** What the driver must negotiate, so that packets can go to any client as they are. */
  public static final Map<String, String> DRIVER_OPTIONS =
      Map.of(
          "deprecateEof", "false",
          "enableSkipMeta", "false",
          // The gateway sends statements one by one, so the source need never take two.
          "allowMultiQueries", "false",
          "allowLocalInfile", "false",
          // It would add STRICT_TRANS_TABLES to the user's sql_mode.
          "jdbcCompliantTruncation", "false");

  private static final long LARGEST_WHOLE = Runtime.getRuntime().maxMemory() / 16;
  private static final int ROWS_WORTH_A_CANCEL = 20_000;

  private final Connection connection;
  private final Context context;
  private final Reader reader;
  private final Writer writer;
  private final PayloadBuilder command = new PayloadBuilder();
  private final Payload packet = new Payload(new byte[0]);

  /** Whether the packet just read goes on in another. */
  private boolean continues;

  private boolean inRows;

  private SourcePackets(Connection connection, Context context, Reader reader, Writer writer) {
    this.connection = connection;
    this.context = context;
    this.reader = reader;
    this.writer = writer;
  }

  /** The driver shows its reader and writer only to a message that it sends, so this is a ping. */
  public static SourcePackets of(java.sql.Connection jdbc) throws SQLException {
    Connection connection = jdbc.unwrap(Connection.class);
    final class Ping implements ClientMessage {
      @Nullable SourcePackets packets;

      @Override
      public int encode(Writer writer, Context context) throws IOException {
        writer.initPacket();
        writer.writeByte(Commands.PING);
        writer.flush();
        return 1;
      }

      @Override
      public org.mariadb.jdbc.client.Completion readPacket(
          Statement statement,
          int fetchSize,
          long maxRows,
          int concurrency,
          int type,
          boolean closeOnCompletion,
          Reader reader,
          Writer writer,
          Context context,
          ExceptionFactory errors,
          ClosableLock lock,
          boolean trace,
          ClientMessage message,
          Consumer<String> redirect)
          throws IOException, SQLException {
        packets = new SourcePackets(connection, context, reader, writer);
        return OkPacket.parse(reader.readReusablePacket(), context);
      }
    }
    Ping ping = new Ping();
    connection.getClient().execute(ping, false);
    if (ping.packets == null
        || ping.packets.context.isEofDeprecated()
        || ping.packets.context.canSkipMeta()
        || ping.packets.context.hasClientCapability(Capabilities.MULTI_STATEMENTS)) {
      throw new SQLException(
          "The gateway cannot work with deprecateEof, enableSkipMeta, allowMultiQueries or rewriteBatchedStatements in its URL. Leave them out.",
          "08001");
    }
    return ping.packets;
  }

  /** Whether the source's column definitions have MariaDB's extra field. */
  public boolean hasExtendedMetadata() {
    return context.hasClientCapability(Capabilities.EXTENDED_METADATA);
  }

  /** The status flags of the session. */
  public int status() {
    return context.getServerStatus() & StatusFlags.OF_SESSION;
  }

  /** A builder that holds a command's first byte, and lasts until the next call. */
  public PayloadBuilder command(int code) {
    return command.clear().int1(code);
  }

  public void send(PayloadBuilder content) throws SQLException {
    try {
      writer.initPacket();
      writer.writeBytes(content.array(), 0, content.length());
      writer.flush();
    } catch (IOException e) {
      throw lost();
    } finally {
      command.clear();
    }
  }

  /**
   * The next packet, which lasts until the next call. One of the longest size goes on in another:
   * see {@link #whole} and {@link #forward}.
   *
   * @throws ErrorPacket if it is an error packet, which ends the answer
   */
  public Payload read() throws SQLException {
    while (continues) {
      readPiece();
    }
    if (readPiece().isError()) {
      inRows = false;
      throw ErrorPacket.read(packet);
    }
    return packet;
  }

  private Payload readPiece() throws SQLException {
    try {
      ReadableByteBuf piece = reader.readReusablePacket(false);
      continues = piece.readableBytes() == Payload.LONGEST;
      return packet.reset(piece.buf(), piece.readableBytes());
    } catch (IOException e) {
      throw lost();
    }
  }

  /** The packet just read, joined with those that continue it. */
  public Payload whole(Payload first) throws SQLException {
    if (!continues) {
      return first;
    }
    PayloadBuilder all = new PayloadBuilder().bytes(first.array(), 0, first.length());
    do {
      if (all.length() + readPiece().length() > LARGEST_WHOLE) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "A row that steps touch is larger than a sixteenth of the gateway's heap.");
      }
      all.bytes(packet.array(), 0, packet.length());
    } while (continues);
    return packet.reset(all.array(), all.length());
  }

  /** Sends on the packet just read and those that continue it, holding one at a time. */
  public void forward(Payload first, ClientPackets client) throws SQLException, IOException {
    client.writePiece(first.array(), 0, first.length());
    while (continues) {
      client.writePiece(readPiece().array(), 0, packet.length());
    }
  }

  /**
   * Reads past the rest of a result's rows, which may be none. A long one is cancelled, since that
   * takes less time than reading on.
   */
  public void discardRows() throws SQLException {
    try {
      for (int rows = 0; inRows; rows++) {
        if (rows == ROWS_WORTH_A_CANCEL) {
          cancel();
        }
        if (read().isEof()) {
          complete(packet);
        }
      }
    } catch (ErrorPacket e) {
      // It is about rows that the client does not get.
    } finally {
      if (inRows) {
        abandon();
      }
    }
  }

  /** Says that rows come next, up to an EOF packet or an error. */
  public void expectRows() {
    inRows = true;
  }

  /** Reads the OK or EOF packet just read. The driver follows its flags to quote parameters. */
  public EndPacket complete(Payload end) {
    inRows = false;
    EndPacket completion = EndPacket.read(end);
    context.setServerStatus(completion.status() & StatusFlags.OF_SESSION);
    return completion;
  }

  /** Sends a command whose answer is one OK packet. */
  public EndPacket run(PayloadBuilder content) throws SQLException {
    send(content);
    return complete(read());
  }

  /** Runs SQL of ours that returns no rows. */
  public EndPacket run(String sql) throws SQLException {
    return run(command(Commands.QUERY).text(sql));
  }

  /** Has the source stop the running statement, through another connection. Any thread may call. */
  public void cancel() throws SQLException {
    connection.cancelCurrentQuery();
  }

  /** Closes the socket, for when the rest of an answer will not be read. */
  private void abandon() throws SQLException {
    connection.getClient().close();
  }

  public boolean isClosed() {
    return connection.isClosed();
  }

  /** The cause is left out, since it may name the source's address. */
  private SQLException lost() throws SQLException {
    abandon();
    return new SQLException("The gateway lost its connection to the source.", "08S01", 1158);
  }
}

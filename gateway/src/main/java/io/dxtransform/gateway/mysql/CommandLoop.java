package io.dxtransform.gateway.mysql;

import io.dxtransform.error.SqlState;
import io.dxtransform.gateway.mysql.packet.Capabilities;
import io.dxtransform.gateway.mysql.packet.ClientPackets;
import io.dxtransform.gateway.mysql.packet.Commands;
import io.dxtransform.gateway.mysql.packet.Payload;
import io.dxtransform.gateway.mysql.packet.ServerProfile;
import io.dxtransform.gateway.mysql.packet.StatusFlags;
import io.dxtransform.gateway.mysql.sql.QuerySplitter;
import java.io.EOFException;
import java.io.IOException;
import java.sql.SQLException;

/** Reads and answers the commands of one session. A failure that it throws ends the connection. */
final class CommandLoop implements AutoCloseable {
  private final StatementRunner runner;
  private final PreparedCommands prepared;
  private final ClientPackets packets;
  private final ServerProfile server;
  private final int longestCommand;
  private boolean takesSeveral;

  CommandLoop(StatementRunner runner, ClientHello hello, int longestCommand) {
    this.runner = runner;
    this.prepared = new PreparedCommands(runner, longestCommand);
    this.packets = runner.relay().client();
    this.server = runner.relay().server();
    this.longestCommand = longestCommand;
    takesSeveral = hello.has(Capabilities.MULTI_STATEMENTS);
  }

  /** Returns the command that ends the session: to quit, to reset it, or to change the user. */
  Payload run() throws SQLException, IOException {
    while (true) {
      Payload packet = next();
      int command = packet.int1();
      switch (command) {
        case Commands.QUERY -> query(packet.rest());
        case Commands.STMT_EXECUTE -> prepared.execute(packet);
        case Commands.STMT_PREPARE -> prepare(packet.rest());
        case Commands.STMT_FETCH -> prepared.fetch(packet);
        case Commands.STMT_SEND_LONG_DATA -> prepared.addLongData(packet);
        case Commands.STMT_RESET -> prepared.reset(packet);
        case Commands.STMT_CLOSE -> prepared.close(packet);
        case Commands.FIELD_LIST -> prepared.listFields(packet);
        case Commands.PING -> runner.ping();
        case Commands.INIT_DB ->
            runner.query(runner.useStatement(runner.charset().decode(packet.rest())), false);
        case Commands.PROCESS_KILL -> runner.query("KILL " + packet.integer(4), false);
        case Commands.SET_OPTION -> setOption(packet.int2());
        case Commands.QUIT, Commands.CHANGE_USER -> {
          return packet.rewind();
        }
        case Commands.RESET_CONNECTION -> {
          // It fails if the user has been removed.
          runner.requireAllowed();
          return packet.rewind();
        }
        default ->
            runner.refuse(
                "(command " + command + ")",
                SqlState.refusal(
                    "the command " + command,
                    "the gateway relays only those that it can check",
                    "Use a connection that does not go through it"));
      }
    }
  }

  private Payload next() throws SQLException, IOException {
    try {
      return packets.readCommand(longestCommand);
    } catch (EOFException e) {
      runner.requireNotEnded();
      throw e;
    }
  }

  /** Each statement is read only once the one before has run, as on the source. */
  private void query(byte[] text) throws SQLException, IOException {
    QuerySplitter statements = new QuerySplitter(text, server);
    if (!statements.hasMore()) {
      fail("Query was empty", 1065);
    } else if (takesSeveral) {
      boolean more = true;
      while (more) {
        String statement = runner.next(statements);
        more = statements.hasMore();
        more &= run(statement, more);
      }
    } else {
      String only = runner.next(statements);
      if (requireNoMore(statements)) {
        run(only, false);
      }
    }
  }

  private boolean run(String statement, boolean moreFollow) throws SQLException, IOException {
    if (statement.isEmpty()) {
      packets.writeOk(runner.relay().done().with(moreFollow ? StatusFlags.MORE_RESULTS : 0));
      return true;
    }
    return runner.query(statement, moreFollow);
  }

  private void prepare(byte[] text) throws SQLException, IOException {
    QuerySplitter statements = new QuerySplitter(text, server);
    String only = runner.next(statements);
    if (requireNoMore(statements)) {
      prepared.prepare(only);
    }
  }

  /** False, after an error to the client, if more than comments are left. */
  private boolean requireNoMore(QuerySplitter statements) throws IOException {
    while (statements.hasMore()) {
      if (!runner.next(statements).isEmpty()) {
        fail("You have an error in your SQL syntax; only one statement can be sent here", 1064);
        return false;
      }
    }
    return true;
  }

  private void setOption(int option) throws IOException {
    if (option > 1) {
      fail("Unknown option", 1047);
    } else {
      takesSeveral = option == 0;
      packets.writeEof(runner.relay().done());
    }
  }

  private void fail(String message, int code) throws IOException {
    ErrorReply.write(new SQLException(message, "42000", code), packets, runner.charset());
  }

  @Override
  public void close() {
    prepared.closeCursors();
    runner.close();
  }
}

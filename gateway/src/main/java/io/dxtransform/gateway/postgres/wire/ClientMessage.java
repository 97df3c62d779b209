package io.dxtransform.gateway.postgres.wire;

import com.google.common.base.Utf8;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a client sends after its login. */
public sealed interface ClientMessage {
  /** Text of any number of statements. */
  record Query(String sql) implements ClientMessage {}

  /** Prepares a statement. A parameter's type is an OID, or 0 if the server is to infer it. */
  record Parse(String name, String sql, List<Integer> types) implements ClientMessage {}

  /** Makes a portal of a statement and its parameters. */
  record Bind(String portal, String statement, Values values, FormatCodes results)
      implements ClientMessage {}

  /** Asks for the columns of a portal, or the parameters and columns of a statement. */
  record Describe(boolean portal, String name) implements ClientMessage {}

  /** Asks for a portal's next rows; for all of them if the most is 0. */
  record Execute(String portal, int mostRows) implements ClientMessage {}

  /** Closes a portal or a statement. */
  record Close(boolean portal, String name) implements ClientMessage {}

  /** A message whose body, if it has one, we never use. */
  enum Signal implements ClientMessage {
    SYNC,
    FLUSH,
    TERMINATE,
    FUNCTION_CALL,
    /** A Query whose text is not UTF-8. */
    UNREADABLE_QUERY,
    /** A Parse whose text is not UTF-8. */
    UNREADABLE_PARSE,
    /** A part of a COPY FROM that has failed. A server ignores it. */
    COPY_INPUT
  }

  /** Reads the next message. The end of the input counts as Terminate. */
  static ClientMessage read(MessageReader in, long mostBytes) throws IOException {
    int type = in.next();
    if (type == MessageReader.END_OF_INPUT) {
      return Signal.TERMINATE;
    } else if ("QPBDECSHXFdcf".indexOf(type) < 0) {
      throw new ProtocolException("invalid frontend message type " + type);
    }
    in.load(mostBytes);
    ClientMessage message =
        switch (type) {
          case 'Q' -> {
            String sql = readSql(in);
            yield sql == null ? Signal.UNREADABLE_QUERY : new Query(sql);
          }
          case 'P' -> readParse(in);
          case 'B' -> new Bind(in.string(), in.string(), Values.read(in), FormatCodes.read(in));
          case 'D' -> new Describe(namesPortal(in), in.string());
          case 'E' -> new Execute(in.string(), Math.max(0, in.int32()));
          case 'C' -> new Close(namesPortal(in), in.string());
          case 'S' -> Signal.SYNC;
          case 'H' -> Signal.FLUSH;
          case 'X' -> Signal.TERMINATE;
          default -> {
            in.skip(in.left());
            yield type == 'F' ? Signal.FUNCTION_CALL : Signal.COPY_INPUT;
          }
        };
    in.requireEnd();
    return message;
  }

  private static ClientMessage readParse(MessageReader in) throws ProtocolException {
    String name = in.string();
    String sql = readSql(in);
    List<Integer> types = new ArrayList<>();
    for (int left = in.int16(); left > 0; left--) {
      types.add(in.int32());
    }
    return sql == null ? Signal.UNREADABLE_PARSE : new Parse(name, sql, types);
  }

  private static @Nullable String readSql(MessageReader in) throws ProtocolException {
    int from = in.position();
    String sql = in.string();
    return sql.indexOf(0xFFFD) < 0 || Utf8.isWellFormed(in.buffer(), from, in.position() - from)
        ? sql
        : null;
  }

  private static boolean namesPortal(MessageReader in) throws ProtocolException {
    int kind = in.int8();
    if (kind != 'P' && kind != 'S') {
      throw new ProtocolException("invalid message subtype " + kind);
    }
    return kind == 'P';
  }
}

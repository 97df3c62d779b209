package io.dxtransform.gateway.mysql;

import io.dxtransform.gateway.mysql.packet.CharacterSet;
import io.dxtransform.gateway.mysql.packet.ClientPackets;
import io.dxtransform.gateway.mysql.packet.ErrorPacket;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Objects;

/** A failure as a client gets it, with the number that the source has for such a failure. */
record ErrorReply(int code, String state, String message) {
  private static final int UNKNOWN_ERROR = 1105;

  static ErrorReply of(SQLException failure) {
    String state = Objects.toString(failure.getSQLState(), "");
    String message = Objects.toString(failure.getMessage(), "");
    boolean ofDriver = failure.getClass() != SQLException.class || message.contains("(conn=");
    if (state.startsWith("08") && (ofDriver || failure.getCause() != null)) {
      // The driver's message may name the source's address.
      return new ErrorReply(1158, "08S01", "The gateway lost its connection to the source.");
    } else if (failure.getErrorCode() > 0 && state.length() == 5) {
      return new ErrorReply(
          failure.getErrorCode(), state, message.replaceFirst("\\(conn=\\d+\\) ", ""));
    }
    return switch (state) {
      case "42501" -> new ErrorReply(1227, state, message);
      case "28P01", "28000" -> new ErrorReply(1045, "28000", message);
      case "53300" -> new ErrorReply(1040, "08004", message);
      case "57014" -> new ErrorReply(1317, "70100", message);
      case "57P01", "57P03", "57P05" -> new ErrorReply(1053, "08S01", message);
      default -> new ErrorReply(UNKNOWN_ERROR, state.length() == 5 ? state : "HY000", message);
    };
  }

  static void write(SQLException failure, ClientPackets client, CharacterSet charset)
      throws IOException {
    if (failure instanceof ErrorPacket source) {
      client.writeError(source.getErrorCode(), source.getSQLState(), source.text());
    } else {
      ErrorReply error = of(failure);
      client.writeError(error.code, error.state, charset.encode(error.message));
    }
  }
}

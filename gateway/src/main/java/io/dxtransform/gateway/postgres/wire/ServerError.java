package io.dxtransform.gateway.postgres.wire;

import java.io.IOException;
import java.net.ProtocolException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;

/** An ErrorResponse or NoticeResponse: fields of text, each named by a letter. */
public final class ServerError extends SQLException {
  public static final char POSITION = 'P';
  public static final char ROUTINE = 'R';

  private static final long serialVersionUID = 1;
  private static final char SEVERITY = 'S';
  private static final char PLAIN_SEVERITY = 'V';
  private static final char STATE = 'C';
  private static final char MESSAGE = 'M';

  private final TreeMap<Character, String> fields = new TreeMap<>();

  public ServerError(String state, String message) {
    this(Map.of(SEVERITY, "ERROR", PLAIN_SEVERITY, "ERROR", STATE, state, MESSAGE, message));
  }

  private ServerError(Map<Character, String> fields) {
    super(fields.get(MESSAGE), fields.get(STATE));
    this.fields.putAll(fields);
  }

  /** Reads the body of a loaded message. */
  public static ServerError read(MessageReader in) throws ProtocolException {
    Map<Character, String> fields = new TreeMap<>();
    for (int code = in.int8(); code != 0; code = in.int8()) {
      fields.put((char) code, in.string());
    }
    return new ServerError(fields);
  }

  /** What a client is told of a failure. That of a connection could hold the source's address. */
  public static ServerError of(SQLException failure) {
    String state = Objects.toString(failure.getSQLState(), "XX000");
    if (failure instanceof ServerError error) {
      return error;
    } else if (failure instanceof PSQLException real && real.getServerErrorMessage() != null) {
      return new ServerError(state, String.valueOf(real.getServerErrorMessage().getMessage()));
    }
    boolean mayHoldAddress = state.startsWith("08") && failure.getCause() != null;
    return new ServerError(
        state,
        mayHoldAddress
            ? "The gateway cannot reach its source."
            : String.valueOf(failure.getMessage()));
  }

  public @Nullable String field(char code) {
    return fields.get(code);
  }

  /** The same with another value in a field, or without the field. */
  public ServerError with(char code, @Nullable String value) {
    Map<Character, String> changed = new TreeMap<>(fields);
    changed.compute(code, (key, old) -> value);
    return new ServerError(changed);
  }

  public ServerError withSeverity(String severity) {
    return with(SEVERITY, severity).with(PLAIN_SEVERITY, severity);
  }

  /** Whether the server ends the connection after it. */
  public boolean isFatal() {
    return "FATAL".equals(field(PLAIN_SEVERITY)) || "PANIC".equals(field(PLAIN_SEVERITY));
  }

  /** Writes it as an error, or as a notice, with each field's text through a filter. */
  public void write(MessageWriter out, boolean notice, UnaryOperator<String> filter)
      throws IOException {
    out.begin(notice ? 'N' : 'E');
    fields.forEach((code, text) -> out.int8(code).string(filter.apply(text).replace('\0', ' ')));
    out.int8(0).end();
  }
}

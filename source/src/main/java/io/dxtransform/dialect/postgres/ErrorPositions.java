package io.dxtransform.dialect.postgres;

import java.sql.SQLException;
import java.util.function.IntUnaryOperator;

/** Makes pgjdbc's error again with another position. pgjdbc is the host's, hence the reflection. */
final class ErrorPositions {
  /** Each field of the protocol's error message: its letter, and then its getter's name. */
  private static final String[] FIELDS = {
    "SSeverity",
    "CSQLState",
    "MMessage",
    "DDetail",
    "HHint",
    "WWhere",
    "sSchema",
    "tTable",
    "cColumn",
    "dDatatype",
    "nConstraint",
    "FFile",
    "LLine",
    "RRoutine",
    "qInternalQuery",
    "pInternalPosition"
  };

  private ErrorPositions() {}

  static SQLException move(SQLException error, IntUnaryOperator move) {
    try {
      Object message = error.getClass().getMethod("getServerErrorMessage").invoke(error);
      int sent = message == null ? 0 : (Integer) get(message, "Position");
      int typed = sent == 0 ? 0 : move.applyAsInt(sent);
      if (message == null || typed == sent) {
        return error;
      }
      StringBuilder fields = new StringBuilder(typed == 0 ? "" : "P" + typed + '\0');
      for (String field : FIELDS) {
        Object value = get(message, field.substring(1));
        if (value != null && !value.equals(0)) {
          fields.append(field.charAt(0)).append(value).append('\0');
        }
      }
      Object moved = message.getClass().getConstructor(String.class).newInstance(fields.toString());
      return error.getClass().getConstructor(message.getClass()).newInstance(moved);
    } catch (ReflectiveOperationException e) {
      // It is not one of the server's errors, so it has no position.
      return error;
    }
  }

  private static Object get(Object message, String field) throws ReflectiveOperationException {
    return message.getClass().getMethod("get" + field).invoke(message);
  }
}

package io.dxtransform.jdbc;

import java.sql.SQLException;
import java.util.regex.Pattern;

/** Keeps the password of a real URL out of what we show. */
public final class Passwords {
  private static final String NAME = "(?i:[^?&;=\\s]*(?:password|pwd|secret)[^?&;=\\s]*)=";

  /** As in //user:password@host, and in Oracle's user/password@host. */
  private static final Pattern LOGIN =
      Pattern.compile("(?<=//)[^/@\\s]*@|(?<=:)[^:/@\\s]+/[^/@\\s]+(?=@)");

  /** In a message, a quotation mark before a space or a full stop ends the URL. */
  private static final Pattern QUOTED =
      Pattern.compile("([?&;]" + NAME + ").*?(?=[&;]|[\"'][. ]|$)", Pattern.MULTILINE);

  private Passwords() {}

  static String withoutAny(String url) {
    String rest = url.replaceAll("[?&;]" + NAME + "[^&;]*", "").replaceFirst("^([^?]*)&", "$1?");
    return LOGIN.matcher(rest).replaceFirst("");
  }

  /** Real drivers quote a URL that they cannot parse, and hosts log the whole stack trace. */
  public static SQLException hiddenIn(SQLException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      String message = String.valueOf(cause.getMessage());
      if (!hidden(message).equals(message)) {
        return new SQLException(
            hidden(String.valueOf(failure.getMessage())),
            failure.getSQLState(),
            failure.getErrorCode());
      }
    }
    return failure;
  }

  private static String hidden(String message) {
    return LOGIN.matcher(QUOTED.matcher(message).replaceAll("$1***")).replaceAll("");
  }
}

package io.dxtransform.gateway.net;

import java.time.Duration;

/**
 * What one client may take. A protocol checks the sizes, and the server all else. A time of zero is
 * no limit.
 *
 * @param messageBytes the longest message of a client that has logged in
 */
public record Limits(
    int sessions, int messageBytes, Duration loginTime, Duration idleTime, Duration statementTime) {

  /** The longest message of a client that has not logged in. PostgreSQL has the same limit. */
  public int messageBytesBeforeLogin() {
    return 10_000;
  }
}

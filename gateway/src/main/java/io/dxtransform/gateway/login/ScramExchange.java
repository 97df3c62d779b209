package io.dxtransform.gateway.login;

import com.google.common.primitives.Bytes;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The server's side of SCRAM-SHA-256 and its -PLUS form (RFC 5802). It signs the client's messages
 * as they came, so it cuts them up itself, and leaves the cryptography to {@link Verifier}.
 */
public final class ScramExchange {
  private static final String PLAIN = "SCRAM-SHA-256";
  private static final String PLUS = "SCRAM-SHA-256-PLUS";
  private static final String BOUND = "p=tls-server-end-point";

  /** As in PostgreSQL, the name here is ignored, and there may be no other identity to act as. */
  private static final Pattern FIRST =
      Pattern.compile(
          "(?<header>(?<flag>[ny]|p=[^,]*+),,)(?<bare>n=[^,]*+,r=(?<nonce>[!-~&&[^,]]++)(?:,.*+)?)");

  private static final Pattern LAST =
      Pattern.compile(
          "(?<signed>c=(?<binding>[^,]*+),r=(?<nonce>[^,]*+)(?:,.*)?),p=(?<proof>[A-Za-z0-9+/]{43}=)");

  private final LoginAttempt attempt;
  private final Verifier verifier;
  private final byte @Nullable [] endPoint;
  private @Nullable Challenge challenge;
  private @Nullable Login login;

  /** What the last message must repeat, and the messages so far, which its proof signs. */
  private record Challenge(String binding, String nonce, String messages) {}

  ScramExchange(LoginAttempt attempt, Verifier verifier, byte @Nullable [] endPoint) {
    this.attempt = attempt;
    this.verifier = verifier;
    this.endPoint = endPoint;
  }

  /** The mechanisms to offer, the better one first. */
  public List<String> mechanisms() {
    return endPoint == null ? List.of(PLAIN) : List.of(PLUS, PLAIN);
  }

  /** Answers client-first-message. A malformed one fails with 08P01. */
  public byte[] first(String mechanism, byte[] message) throws SQLException {
    Matcher parts = FIRST.matcher(text(message));
    if (!mechanisms().contains(mechanism)) {
      throw malformed("the mechanism was not offered");
    } else if (challenge != null || !parts.matches()) {
      throw malformed("the first message is malformed");
    }
    String flag = parts.group("flag");
    boolean binds = mechanism.equals(PLUS);
    if (binds ? !flag.equals(BOUND) : flag.startsWith("p")) {
      throw malformed("the channel binding does not fit the mechanism");
    } else if (flag.equals("y") && endPoint != null) {
      // The client could bind, and saw no offer to. Somebody between us has removed it.
      throw malformed("the client says that the server offers no channel binding, but it does");
    }
    byte[] header = bytes(parts.group("header"));
    String binding =
        Secrets.encode(binds ? Bytes.concat(header, Objects.requireNonNull(endPoint)) : header);
    String nonce = parts.group("nonce") + Secrets.random(18);
    String answer = "r=" + nonce + ",s=" + verifier.salt() + ",i=" + verifier.iterations();
    challenge = new Challenge(binding, nonce, parts.group("bare") + "," + answer);
    return bytes(answer);
  }

  /** Answers client-final-message, or fails with 28P01 if its proof is wrong. */
  public byte[] last(byte[] message) throws SQLException {
    Matcher parts = LAST.matcher(text(message));
    if (challenge == null || !parts.matches() || !parts.group("nonce").equals(challenge.nonce)) {
      throw malformed("the last message is malformed");
    } else if (!parts.group("binding").equals(challenge.binding)) {
      throw attempt.fail(new SQLException("SCRAM channel binding check failed", "28000"));
    }
    String signed = challenge.messages + "," + parts.group("signed");
    login =
        attempt.require(() -> verifier.acceptsProof(Secrets.decode(parts.group("proof")), signed));
    return bytes("v=" + verifier.serverSignature(signed));
  }

  /** Who has logged in, once {@link #last} has answered. */
  public Login login() {
    return Objects.requireNonNull(login, "the exchange has not succeeded");
  }

  private SQLException malformed(String why) {
    return attempt.fail(new SQLException("SCRAM authentication failed: " + why + ".", "08P01"));
  }

  private static String text(byte[] message) {
    return new String(message, StandardCharsets.UTF_8);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}

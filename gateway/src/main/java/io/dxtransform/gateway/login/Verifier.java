package io.dxtransform.gateway.login;

import static com.ongres.scram.common.ScramMechanism.SCRAM_SHA_256;

import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.StringPreparation;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * What SCRAM-SHA-256 keeps of a password, in base 64. It checks a proof or a password, and gives
 * neither. Its text is that of RFC 5803, which PostgreSQL uses too.
 */
record Verifier(int iterations, String salt, String storedKey, String serverKey) {
  /** PostgreSQL's. All users have the same, or the number would show that a user exists. */
  private static final int ITERATIONS = 4096;

  private static final int SALT_BYTES = 16;
  private static final String KEY = "([A-Za-z0-9+/]{43}=)";
  private static final Pattern TEXT =
      Pattern.compile(
          "SCRAM-SHA-256\\$([1-9]\\d{0,6}):((?:[A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}(?:[A-Za-z0-9+/]{2}|[A-Za-z0-9+/]=|==))\\$"
              + KEY
              + ":"
              + KEY);

  static Verifier of(String password) {
    return derive(password, ITERATIONS, Secrets.random(SALT_BYTES));
  }

  /** Null if the text is none. */
  static @Nullable Verifier parse(String text) {
    Matcher parts = TEXT.matcher(text);
    return parts.matches()
        ? new Verifier(
            Integer.parseInt(parts.group(1)), parts.group(2), parts.group(3), parts.group(4))
        : null;
  }

  /** For a name that is no user's: always the same salt, and keys that no password gives. */
  static Verifier madeUp(String secret, String name) {
    byte[] hash = ScramFunctions.hmac(SCRAM_SHA_256, utf8(secret), utf8(name));
    String noKey = Secrets.encode(new byte[32]);
    return new Verifier(ITERATIONS, Secrets.encode(Arrays.copyOf(hash, SALT_BYTES)), noKey, noKey);
  }

  private static Verifier derive(String password, int iterations, String salt) {
    byte[] salted =
        salted(new PBEKeySpec(prepared(password), Secrets.decode(salt), iterations, 256));
    return new Verifier(
        iterations,
        salt,
        Secrets.encode(
            ScramFunctions.storedKey(
                SCRAM_SHA_256, ScramFunctions.clientKey(SCRAM_SHA_256, salted))),
        Secrets.encode(ScramFunctions.serverKey(SCRAM_SHA_256, salted)));
  }

  /** Like PostgreSQL, it takes a password as it is where SASLprep rejects it or leaves nothing. */
  private static char[] prepared(String password) {
    try {
      return StringPreparation.POSTGRESQL_PREPARATION.normalize(password.toCharArray());
    } catch (IllegalArgumentException e) {
      return password.toCharArray();
    }
  }

  private static byte[] salted(PBEKeySpec password) {
    try {
      return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
          .generateSecret(password)
          .getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  boolean acceptsPassword(String password) {
    return !password.isEmpty()
        && MessageDigest.isEqual(
            utf8(derive(password, iterations, salt).storedKey), utf8(storedKey));
  }

  boolean acceptsProof(byte[] proof, String authMessage) {
    return ScramFunctions.verifyClientProof(
        SCRAM_SHA_256, proof, Secrets.decode(storedKey), authMessage);
  }

  String serverSignature(String authMessage) {
    return Secrets.encode(
        ScramFunctions.serverSignature(SCRAM_SHA_256, Secrets.decode(serverKey), authMessage));
  }

  String text() {
    return "SCRAM-SHA-256$" + iterations + ":" + salt + "$" + storedKey + ":" + serverKey;
  }

  @Override
  public String toString() {
    return "SCRAM-SHA-256";
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}

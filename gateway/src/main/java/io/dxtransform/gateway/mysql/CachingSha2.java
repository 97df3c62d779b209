package io.dxtransform.gateway.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import io.dxtransform.gateway.login.Login;
import io.dxtransform.gateway.login.LoginAttempt;
import io.dxtransform.gateway.login.Logins;
import io.dxtransform.gateway.mysql.packet.ClientPackets;
import io.dxtransform.gateway.mysql.packet.Payload;
import io.dxtransform.gateway.mysql.packet.PayloadBuilder;
import io.dxtransform.gateway.mysql.packet.ServerProfile;
import io.dxtransform.gateway.net.ClientConnection;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import javax.crypto.Cipher;

/**
 * The server's side of caching_sha2_password. A user's first login sends the password, under TLS or
 * under the gateway's RSA key. Its digest then stays in memory, and later logins prove that they
 * know it in one round trip.
 */
final class CachingSha2 {
  static final String NAME = "caching_sha2_password";
  static final int NONCE_BYTES = 20;

  private static final int MORE_DATA = 1;
  private static final int SWITCH = 0xFE;
  private static final int SEND_KEY = 2;
  private static final int FAST_SUCCESS = 3;
  private static final int SEND_PASSWORD = 4;
  private static final int DIGEST_BYTES = 32;
  private static final int KEY_BITS = 2048;

  // Connector/J goes by the greeting's version, which is 5.5.5 for MariaDB 10. Before the first of
  // these it expects no MORE_DATA byte, and before the second it pads in the older way.
  private static final int MORE_DATA_RELEASE = 50516;
  private static final int OAEP_RELEASE = 80005;

  private static final SecureRandom RANDOM = new SecureRandom();

  /** It takes a moment to make, and a gateway under TLS never needs it. */
  private final Supplier<KeyPair> keys = Suppliers.memoize(CachingSha2::newKeys);

  private final ServerProfile server;
  private final Map<String, Known> known = new ConcurrentHashMap<>();

  /** SHA256(SHA256(password)), and the verifier of the users file that accepted that password. */
  private record Known(Object verifier, HashCode digest) {}

  CachingSha2(ServerProfile server) {
    this.server = server;
  }

  /** Clients read it as text, so it has no NUL. */
  static byte[] newNonce() {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    for (int i = 0; i < nonce.length; i++) {
      nonce[i] = (byte) ('0' + (nonce[i] & 63));
    }
    return nonce;
  }

  /** Runs the exchange up to, but without, its OK packet. The nonce is the greeting's. */
  Login logIn(
      ClientHello hello,
      byte[] greeted,
      ClientPackets packets,
      ClientConnection client,
      Logins logins)
      throws SQLException, IOException {
    int limit = client.limits().messageBytesBeforeLogin();
    try (LoginAttempt attempt = logins.begin(client, hello.user())) {
      boolean switches = !hello.plugin().equals(NAME);
      byte[] nonce = switches ? newNonce() : greeted;
      if (switches) {
        packets.write(packets.packet().int1(SWITCH).text(NAME).int1(0).bytes(nonce).int1(0));
      }
      byte[] proof = switches ? packets.read(limit).rest() : hello.proof().array();
      if (proof.length != DIGEST_BYTES) {
        // That is how a client says that it has no password.
        return attempt.checkPassword("");
      }
      Object verifier = attempt.verifier();
      Login cached =
          verifier == null
              ? null
              : attempt.tryCached(() -> proves(proof, nonce, hello.user(), verifier));
      packets.write(moreData(packets, hello).int1(cached != null ? FAST_SUCCESS : SEND_PASSWORD));
      if (cached != null) {
        return cached;
      }
      byte[] password =
          client.isTls()
              ? packets.read(limit).terminatedBytes()
              : decrypted(packets, hello, nonce, limit);
      Login login = attempt.checkPassword(new String(password, UTF_8));
      if (verifier != null) {
        known.put(hello.user(), new Known(verifier, sha256(sha256(password).asBytes())));
      }
      return login;
    }
  }

  private PayloadBuilder moreData(ClientPackets packets, ClientHello hello) {
    boolean bare = hello.connectorJ() && server.announcedRelease() < MORE_DATA_RELEASE;
    return bare ? packets.packet() : packets.packet().int1(MORE_DATA);
  }

  /** The proof is SHA256(password) XOR SHA256(digest, nonce). It takes as long for any name. */
  private boolean proves(byte[] proof, byte[] nonce, String user, Object verifier) {
    Known entry = known.get(user);
    boolean current = entry != null && entry.verifier.equals(verifier);
    byte[] digest = entry != null && current ? entry.digest.asBytes() : new byte[DIGEST_BYTES];
    byte[] once = xor(proof, sha256(Bytes.concat(digest, nonce)).asBytes());
    return MessageDigest.isEqual(sha256(once).asBytes(), digest) && current;
  }

  private byte[] decrypted(ClientPackets packets, ClientHello hello, byte[] nonce, int limit)
      throws SQLException, IOException {
    byte[] answer = packets.read(limit).rest();
    if (answer.length == 1 && answer[0] == SEND_KEY) {
      String key =
          Base64.getMimeEncoder(64, new byte[] {'\n'})
              .encodeToString(keys.get().getPublic().getEncoded());
      packets.write(
          moreData(packets, hello)
              .text("-----BEGIN PUBLIC KEY-----\n" + key + "\n-----END PUBLIC KEY-----\n"));
      answer = packets.read(limit).rest();
    } else if (answer.length != KEY_BITS / Byte.SIZE) {
      // MariaDB's C client sends it in clear if it wished for TLS, even where it got none.
      return new Payload(answer).terminatedBytes();
    }
    try {
      Cipher rsa =
          Cipher.getInstance(
              hello.connectorJ() && server.announcedRelease() < OAEP_RELEASE
                  ? "RSA/ECB/PKCS1Padding"
                  : "RSA/ECB/OAEPWithSHA-1AndMGF1Padding");
      rsa.init(Cipher.DECRYPT_MODE, keys.get().getPrivate());
      return new Payload(xor(rsa.doFinal(answer), nonce)).terminatedBytes();
    } catch (GeneralSecurityException e) {
      // It goes on as a wrong password, so that the answer tells nothing about the padding.
      return newNonce();
    }
  }

  private static KeyPair newKeys() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(KEY_BITS);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static HashCode sha256(byte[] bytes) {
    return Hashing.sha256().hashBytes(bytes);
  }

  private static byte[] xor(byte[] bytes, byte[] pad) {
    byte[] mixed = bytes.clone();
    for (int i = 0; i < mixed.length; i++) {
      mixed[i] ^= pad[i % pad.length];
    }
    return mixed;
  }
}

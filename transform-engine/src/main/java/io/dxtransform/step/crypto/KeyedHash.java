package io.dxtransform.step.crypto;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.DigestException;
import java.security.MessageDigest;
import java.util.Arrays;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * Numbers that look random, and depend on a key and a text alone. One thread at a time may use it.
 *
 * <p>They come from the SHA-256 of a secret prefix and the text, which takes a quarter of HMAC's
 * time. A hash could be extended to a longer text only by somebody who saw all of it, and no step
 * shows as much as half.
 */
public final class KeyedHash {
  private static final int KEY_BYTES = 16;

  private final MessageDigest digest = DigestUtils.getSha256Digest();
  private final byte[] prefix;
  private final byte[] hash = new byte[digest.getDigestLength()];
  private final ByteBuffer words = ByteBuffer.wrap(hash);
  private long undrawn;

  public KeyedHash(String purpose, String key) {
    prefix = subkey(purpose, key);
  }

  /**
   * A key for one purpose, so that steps can share the user's. It is no HMAC, since {@code dx_hmac}
   * would show that to anybody who can put the purpose's name in a row.
   */
  public static byte[] subkey(String purpose, String key) {
    return Arrays.copyOf(DigestUtils.sha256(purpose + ":" + key), KEY_BYTES);
  }

  /** Starts the draws for a text. */
  public void seed(String text) {
    digest.update(prefix);
    digest.update(text.getBytes(StandardCharsets.UTF_8));
    try {
      digest.digest(hash, 0, hash.length);
    } catch (DigestException e) {
      throw new IllegalStateException(e);
    }
    undrawn = words.getLong(0) >>> 1;
  }

  /** The next number from 0 to below a bound. One text's bounds must multiply to under 2^56. */
  public long draw(long bound) {
    long drawn = undrawn % bound;
    undrawn /= bound;
    return drawn;
  }

  /** 64 bits that have nothing in common with the draws. */
  public long identifier() {
    return words.getLong(Long.BYTES);
  }
}

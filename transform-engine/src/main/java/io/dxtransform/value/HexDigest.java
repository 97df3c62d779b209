package io.dxtransform.value;

import java.nio.charset.StandardCharsets;
import java.security.DigestException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;

/** Digests text to hex with buffers that it keeps. One thread at a time may use it. */
public final class HexDigest {
  /** The one algorithm here that the JDK lacks. */
  public static final String SM3 = "SM3";

  private static final byte[] LOWER = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);
  private static final byte[] UPPER = "0123456789ABCDEF".getBytes(StandardCharsets.US_ASCII);

  private final MessageDigest digest;
  private final byte[] salt;
  private final byte[] digits;
  private final byte[] hash;
  private final byte[] hex;

  public HexDigest(String algorithm, String salt, boolean upperCase) {
    try {
      digest = algorithm.equals(SM3) ? BouncyCastle.sm3() : MessageDigest.getInstance(algorithm);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM has no " + algorithm, e);
    }
    this.salt = salt.getBytes(StandardCharsets.UTF_8);
    digits = upperCase ? UPPER : LOWER;
    hash = new byte[digest.getDigestLength()];
    hex = new byte[2 * hash.length];
  }

  /** The digest of the salt followed by the text, both in UTF-8. */
  public String of(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    if (salt.length > 0) {
      digest.update(salt);
    }
    digest.update(bytes);
    try {
      digest.digest(hash, 0, hash.length);
    } catch (DigestException e) {
      throw new IllegalStateException(e);
    }
    for (int i = 0; i < hash.length; i++) {
      hex[2 * i] = digits[(hash[i] >> 4) & 15];
      hex[2 * i + 1] = digits[hash[i] & 15];
    }
    return new String(hex, StandardCharsets.ISO_8859_1);
  }

  /** A class of its own, so that no other digest loads the library. */
  private static final class BouncyCastle {
    static MessageDigest sm3() {
      return new org.bouncycastle.jcajce.provider.digest.SM3.Digest();
    }
  }
}

package io.dxtransform.step.crypto;

import com.google.common.math.LongMath;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;

/**
 * FF1 of NIST SP 800-38G, whose letters the names here follow. One thread at a time may use it.
 *
 * <p>Bouncy Castle's FF1 is too slow for a scan, since it has its own AES and computes each round
 * with BigInteger. This one has the JDK's AES, which runs on the processor's instructions.
 */
public final class Ff1 {
  /** The fewest values that the standard's revision lets FF1 choose among. */
  public static final int MIN_DOMAIN = 1_000_000;

  /** The most digits of radix 10. Each half, times 256, must fit a long. */
  static final int MAX_DECIMAL_LENGTH = 32;

  private static final int BLOCK = 16;
  private static final int ROUNDS = 10;

  private final Cipher aes;
  private final byte[] input = new byte[BLOCK];
  private final byte[] macOfP = new byte[BLOCK];

  @SuppressWarnings("InsecureCryptoUsage") // FF1 is a mode of its own, built on single blocks.
  public Ff1(byte[] key) {
    try {
      aes = Cipher.getInstance("AES/ECB/NoPadding");
      aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM has no AES", e);
    }
  }

  /**
   * Permutes the numbers from 0 to a maximum. It encrypts in radix 2, again and again until the
   * result is in range, which is known as cycle walking.
   */
  public BigInteger encryptUpTo(BigInteger max, BigInteger number, byte[] tweak) {
    int bits = Math.max(max.bitLength(), Integer.SIZE - Integer.numberOfLeadingZeros(MIN_DOMAIN));
    BigInteger result = number;
    do {
      result = encrypt(2, bits, result, tweak);
    } while (result.compareTo(max) > 0);
    return result;
  }

  /** Encrypts the n digits of a number. Unless the radix is 2, each half must be below 2^55. */
  BigInteger encrypt(int radix, int n, BigInteger number, byte[] tweak) {
    int u = n / 2;
    int v = n - u;
    boolean binary = radix == 2;
    long leftSize = binary ? 0 : LongMath.pow(radix, u);
    long rightSize = binary ? 0 : LongMath.pow(radix, v);
    int b = ((binary ? v : Long.SIZE - Long.numberOfLeadingZeros(rightSize - 1)) + 7) / 8;
    int d = 4 * ((b + 3) / 4) + 4;
    BigInteger split = binary ? BigInteger.ONE.shiftLeft(v) : BigInteger.valueOf(rightSize);
    BigInteger high = binary ? number.shiftRight(v) : number.divide(split);
    byte[] left = bytes(high, b);
    byte[] right = bytes(number.subtract(binary ? high.shiftLeft(v) : high.multiply(split)), b);

    ByteBuffer p = ByteBuffer.wrap(input).putInt(0x01020100).putShort((short) radix);
    p.put((byte) ROUNDS).put((byte) u).putInt(n).putInt(tweak.length);
    encryptInput(macOfP, 0);
    byte[] q = new byte[wholeBlocks(tweak.length + 1 + b)];
    System.arraycopy(tweak, 0, q, 0, tweak.length);
    byte[] s = new byte[wholeBlocks(d)];
    // The halves take turns in place of being swapped.
    for (int round = 0; round < ROUNDS; round++) {
      boolean even = round % 2 == 0;
      q[q.length - b - 1] = (byte) round;
      System.arraycopy(even ? right : left, 0, q, q.length - b, b);
      roundFunction(q, s);
      if (binary) {
        addBits(even ? left : right, s, d, even ? u : v);
      } else {
        addModulo(even ? left : right, s, d, even ? leftSize : rightSize);
      }
    }
    high = new BigInteger(1, left);
    return (binary ? high.shiftLeft(v) : high.multiply(split)).add(new BigInteger(1, right));
  }

  /** Fills S with R, the CBC-MAC of P and Q, and then with the encryptions of R xor 1, 2, ... */
  private void roundFunction(byte[] q, byte[] s) {
    for (int at = 0; at < q.length; at += BLOCK) {
      byte[] chained = at == 0 ? macOfP : s;
      for (int i = 0; i < BLOCK; i++) {
        input[i] = (byte) (chained[i] ^ q[at + i]);
      }
      encryptInput(s, 0);
    }
    for (int at = BLOCK; at < s.length; at += BLOCK) {
      ByteBuffer block = ByteBuffer.wrap(input).put(s, 0, BLOCK);
      block.putInt(BLOCK - Integer.BYTES, block.getInt(BLOCK - Integer.BYTES) ^ (at / BLOCK));
      encryptInput(s, at);
    }
  }

  private void encryptInput(byte[] output, int at) {
    try {
      aes.update(input, 0, BLOCK, output, at);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Adds the first d bytes of S to a half, modulo 2^bits. */
  private static void addBits(byte[] half, byte[] s, int d, int bits) {
    int sum = 0;
    for (int i = 1; i <= half.length; i++) {
      sum = (sum >> 8) + (half[half.length - i] & 0xff) + (s[d - i] & 0xff);
      half[half.length - i] = (byte) sum;
    }
    half[0] = (byte) (half[0] & (0xff >> (8 * half.length - bits)));
  }

  private static void addModulo(byte[] half, byte[] s, int d, long modulus) {
    long sum = toLong(s, 7) % modulus;
    for (int i = 7; i < d; i++) {
      sum = ((sum << 8) | (s[i] & 0xff)) % modulus;
    }
    sum += toLong(half, half.length);
    sum -= sum >= modulus ? modulus : 0;
    for (int i = half.length - 1; i >= 0; i--, sum >>= 8) {
      half[i] = (byte) sum;
    }
  }

  private static long toLong(byte[] bytes, int length) {
    long number = 0;
    for (int i = 0; i < length; i++) {
      number = (number << 8) | (bytes[i] & 0xff);
    }
    return number;
  }

  private static byte[] bytes(BigInteger number, int length) {
    byte[] signed = number.toByteArray();
    byte[] bytes = new byte[length];
    int used = Math.min(length, signed.length);
    System.arraycopy(signed, signed.length - used, bytes, length - used, used);
    return bytes;
  }

  private static int wholeBlocks(int bytes) {
    return (bytes + BLOCK - 1) / BLOCK * BLOCK;
  }
}

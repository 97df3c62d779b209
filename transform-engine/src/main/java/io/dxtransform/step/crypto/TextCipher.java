package io.dxtransform.step.crypto;

import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import org.apache.commons.lang3.ArrayUtils;

/**
 * Encrypts text with FF1 so that it keeps its form. One thread at a time may use it.
 *
 * <p>The letters and digits are encrypted together as one number, so {@code AB-1234} is long enough
 * although neither its letters nor its digits are. Letter case takes no part, so texts that a
 * case-blind collation finds equal stay equal, and the others stay apart.
 */
public final class TextCipher {
  private static final BigInteger MIN_DOMAIN = BigInteger.valueOf(Ff1.MIN_DOMAIN);
  private static final int DIGITS = 10;
  private static final int LETTERS = 26;

  /** Where a UUID's text has its version and its variant, without which it may be invalid. */
  private static final int UUID_VERSION = 14;

  private static final int UUID_VARIANT = 19;
  private static final int UUID_BYTES = 15;

  private final Ff1 ff1;

  public TextCipher(Ff1 ff1) {
    this.ff1 = ff1;
  }

  /** Encrypts the chars between two indexes, and covers those that it cannot encrypt. */
  public String encrypt(String text, int from, int to) {
    byte[] radixes = new byte[to - from];
    byte[] digits = new byte[to - from];
    int count = 0;
    boolean decimal = true;
    boolean ascii = true;
    for (int i = from; i < to; i++) {
      char c = text.charAt(i);
      char zero = zeroOf(c);
      ascii &= c < 0x80;
      if (zero != 0) {
        decimal &= zero == '0';
        radixes[count] = (byte) (zero == '0' ? DIGITS : LETTERS);
        digits[count++] = (byte) (c - zero);
      }
    }
    if (count == 0 && ascii && to - from < text.length()) {
      // The kept ends would show all there is.
      return print(text, 0, text.length(), digits, false);
    }
    MixedRadix system = new MixedRadix(radixes, 0, count);
    boolean longEnough = system.size.compareTo(MIN_DOMAIN) >= 0;
    if (longEnough) {
      BigInteger number = system.read(digits);
      byte[] tweak = tweak(text, from, to);
      system.write(
          decimal && count <= Ff1.MAX_DECIMAL_LENGTH
              ? ff1.encrypt(DIGITS, count, number, tweak)
              : ff1.encryptUpTo(system.size.subtract(BigInteger.ONE), number, tweak),
          digits);
    }
    return print(text, from, to, digits, longEnough);
  }

  /** The first character of an ASCII letter's or digit's alphabet; 0 for any other. */
  private static char zeroOf(char c) {
    if (c >= 'a') {
      return c <= 'z' ? 'a' : 0;
    } else if (c >= 'A') {
      return c <= 'Z' ? 'A' : 0;
    }
    return c >= '0' && c <= '9' ? '0' : 0;
  }

  /** The kept letters and digits, so that equal middles of different values do not look equal. */
  private static byte[] tweak(String text, int from, int to) {
    if (to - from == text.length()) {
      return ArrayUtils.EMPTY_BYTE_ARRAY;
    }
    StringBuilder kept = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      if ((i < from || i >= to) && zeroOf(text.charAt(i)) != 0) {
        kept.append(Character.toLowerCase(text.charAt(i)));
      }
    }
    return kept.toString().getBytes(StandardCharsets.US_ASCII);
  }

  private static String print(String text, int from, int to, byte[] digits, boolean encrypted) {
    char[] chars = text.toCharArray();
    int length = from;
    int next = 0;
    for (int i = from; i < to; i += Character.charCount(text.codePointAt(i))) {
      char c = text.charAt(i);
      char zero = zeroOf(c);
      if (zero != 0 && encrypted) {
        chars[length++] = (char) (zero + digits[next++]);
      } else {
        chars[length++] = zero == 0 && c < 0x80 ? c : '*';
      }
    }
    text.getChars(to, text.length(), chars, length);
    return new String(chars, 0, length + text.length() - to);
  }

  /** Encrypts the 120 bits of a UUID that are neither its version's digit nor its variant's. */
  public String encryptUuid(String uuid) {
    char[] chars = uuid.toCharArray();
    byte[] bytes = new byte[UUID_BYTES];
    for (int i = 0, digit = 0; i < chars.length; i++) {
      if (isEncrypted(chars, i)) {
        bytes[digit / 2] = (byte) ((bytes[digit / 2] << 4) | Character.digit(chars[i], 16));
        digit++;
      }
    }
    int bits = UUID_BYTES * Byte.SIZE;
    // One more bit keeps the leading zeros, in a byte of its own.
    byte[] result =
        ff1.encrypt(2, bits, new BigInteger(1, bytes), ArrayUtils.EMPTY_BYTE_ARRAY)
            .setBit(bits)
            .toByteArray();
    for (int i = 0, digit = 2; i < chars.length; i++) {
      if (isEncrypted(chars, i)) {
        chars[i] = Character.forDigit((result[digit / 2] >> (digit % 2 == 0 ? 4 : 0)) & 15, 16);
        digit++;
      }
    }
    return new String(chars);
  }

  private static boolean isEncrypted(char[] uuid, int index) {
    return uuid[index] != '-' && index != UUID_VERSION && index != UUID_VARIANT;
  }
}

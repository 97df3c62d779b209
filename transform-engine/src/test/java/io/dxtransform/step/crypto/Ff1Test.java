package io.dxtransform.step.crypto;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.HexFormat;
import java.util.Random;
import org.apache.commons.lang3.StringUtils;
import org.bouncycastle.crypto.fpe.FPEFF1Engine;
import org.bouncycastle.crypto.params.FPEParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Ff1Test {
  /** The samples' keys are the first 128, 192 and 256 bits of this one. */
  private static final String NIST_KEY =
      "2B7E151628AED2A6ABF7158809CF4F3CEF4359D8D580AA4F7F036D6F04FC6A94";

  private static String ours(byte[] key, int radix, String digits, byte[] tweak) {
    BigInteger result =
        new Ff1(key).encrypt(radix, digits.length(), new BigInteger(digits, radix), tweak);
    return StringUtils.leftPad(result.toString(radix), digits.length(), '0');
  }

  private static String bouncyCastle(byte[] key, int radix, String digits, byte[] tweak) {
    byte[] numerals = new byte[digits.length()];
    for (int i = 0; i < numerals.length; i++) {
      numerals[i] = (byte) Character.digit(digits.charAt(i), radix);
    }
    FPEFF1Engine engine = new FPEFF1Engine();
    engine.init(true, new FPEParameters(new KeyParameter(key), radix, tweak));
    byte[] result = new byte[numerals.length];
    engine.processBlock(numerals, 0, numerals.length, result, 0);
    StringBuilder text = new StringBuilder();
    for (byte numeral : result) {
      text.append(Character.forDigit(numeral, radix));
    }
    return text.toString();
  }

  @ParameterizedTest
  @CsvSource({
    "128, 10, '', 0123456789, 2433477484",
    "128, 10, 39383736353433323130, 0123456789, 6124200773",
    "128, 36, 3737373770717273373737, 0123456789abcdefghi, a9tv40mll9kdu509eum",
    "192, 10, '', 0123456789, 2830668132",
    "192, 10, 39383736353433323130, 0123456789, 2496655549",
    "192, 36, 3737373770717273373737, 0123456789abcdefghi, xbj3kv35jrawxv32ysr",
    "256, 10, '', 0123456789, 6657667009",
    "256, 10, 39383736353433323130, 0123456789, 1001623463",
    "256, 36, 3737373770717273373737, 0123456789abcdefghi, xs8a0azh2avyalyzuwd"
  })
  void itGivesNistsSamples(int bits, int radix, String tweak, String plain, String cipher) {
    byte[] key = HexFormat.of().parseHex(NIST_KEY, 0, bits / 4);
    assertThat(ours(key, radix, plain, HexFormat.of().parseHex(tweak))).isEqualTo(cipher);
  }

  @Test
  void itEqualsBouncyCastlesAtEveryLength() {
    Random random = new Random(1);
    for (int radix : new int[] {2, 10}) {
      int most = radix == 2 ? 700 : Ff1.MAX_DECIMAL_LENGTH;
      for (int length = radix == 2 ? 20 : 6; length <= most; length++) {
        byte[] key = new byte[16];
        byte[] tweak = new byte[random.nextInt(40)];
        random.nextBytes(key);
        random.nextBytes(tweak);
        String digits = StringUtils.join(random.ints(length, 0, radix).boxed().toList(), "");
        assertThat(ours(key, radix, digits, tweak))
            .as("%s digits of radix %s", length, radix)
            .isEqualTo(bouncyCastle(key, radix, digits, tweak));
      }
    }
  }

  /** The manual tells users how to decrypt with another implementation. */
  @Test
  void digitsAreEncryptedAsTheManualSays() {
    byte[] key =
        java.util.Arrays.copyOf(org.apache.commons.codec.digest.DigestUtils.sha256("dx_fpe:k"), 16);
    TextCipher cipher = new TextCipher(new Ff1(KeyedHash.subkey("dx_fpe", "k")));
    assertThat(cipher.encrypt("AB-12345678", 3, 11))
        .isEqualTo("AB-" + bouncyCastle(key, 10, "12345678", new byte[] {'a', 'b'}));
  }
}

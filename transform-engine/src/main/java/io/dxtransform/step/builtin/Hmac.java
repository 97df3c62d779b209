package io.dxtransform.step.builtin;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.sql.NoSqlForm;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.function.UnaryOperator;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.commons.codec.binary.Hex;

/** {@code dx_hmac}: a keyed pseudonym. NULL stays NULL, so that it joins with nothing. */
final class Hmac extends TextStep {
  private static final String ALGORITHM = "HmacSHA256";
  private static final int FULL_LENGTH = 64;

  private final byte[] key;
  private final int length;
  private final boolean ignoresCase;

  Hmac(RulesNode parameter) {
    super(parameter, "key", "length", "ignoreCase");
    key = parameter.get("key").nonEmptyText().getBytes(StandardCharsets.UTF_8);
    length =
        parameter.has("length") ? (int) parameter.get("length").whole(1, FULL_LENGTH) : FULL_LENGTH;
    ignoresCase = parameter.flag("ignoreCase", false);
  }

  @Override
  long width(long input) {
    return length;
  }

  /** A pseudonym of fewer than 128 bits can collide. */
  @Override
  boolean isOneToOne() {
    return length >= FULL_LENGTH / 2 && !ignoresCase;
  }

  @Override
  boolean keepsCharacters() {
    return false;
  }

  @Override
  UnaryOperator<String> function(Runnable checkRunning) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(key, ALGORITHM));
      return text -> {
        byte[] bytes =
            (ignoresCase ? LetterCase.fold(text) : text).getBytes(StandardCharsets.UTF_8);
        return new String(Hex.encodeHex(mac.doFinal(bytes)), 0, length);
      };
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM has no " + ALGORITHM, e);
    }
  }

  @Override
  String sql(SqlRow row, String text) throws NoSqlForm {
    throw new NoSqlForm("its key must not reach the source");
  }
}

package io.dxtransform.step.builtin;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.value.HexDigest;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** {@code dx_digest}: the hex digest of the text. */
final class Digest extends TextStep {
  private final String algorithm;
  private final boolean upperCase;
  private final String salt;

  Digest(RulesNode parameter) {
    super(parameter, "paras", "salt");
    List<RulesNode> paras = arguments.paras("algorithm", "toLowerCase or toUpperCase");
    String name =
        paras
            .get(0)
            .choice("md5", "sha1", "sha256", "sha512", "sm3", "sha-1", "sha-256", "sha-512");
    algorithm = name.toUpperCase(Locale.ROOT).replace("-", "").replace("SHA", "SHA-");
    upperCase = paras.get(1).choice("toLowerCase", "toUpperCase").equals("toUpperCase");
    salt = parameter.has("salt") ? parameter.get("salt").nonEmptyText() : "";
  }

  @Override
  long width(long input) {
    return new HexDigest(algorithm, salt, upperCase).of("").length();
  }

  @Override
  boolean fillsNull() {
    return true;
  }

  /** Collisions of MD5 and SHA-1 are known. */
  @Override
  boolean isOneToOne() {
    return !algorithm.equals("MD5") && !algorithm.equals("SHA-1");
  }

  @Override
  boolean keepsCharacters() {
    return false;
  }

  @Override
  UnaryOperator<String> function(Runnable checkRunning) {
    return new HexDigest(algorithm, salt, upperCase)::of;
  }

  @Override
  String sql(SqlRow row, String text) throws NoSqlForm {
    if (!salt.isEmpty()) {
      throw new NoSqlForm("its salt must not reach the source");
    } else if (algorithm.equals(HexDigest.SM3)) {
      throw new NoSqlForm("the source has no SM3");
    }
    return row.words().digest(text, algorithm, upperCase);
  }
}

package io.dxtransform.step.builtin;

import com.alibaba.datax.common.element.BytesColumn;
import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.table.Kind;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.commons.codec.binary.Hex;
import org.apache.commons.lang3.StringUtils;

/** {@code dx_hmac}: a keyed pseudonym. NULL stays NULL, so that it joins with nothing. */
final class Hmac extends TextStep {
  private static final String ALGORITHM = "HmacSHA256";
  private static final int FULL_LENGTH = 64;
  private static final String UUID_GROUPS = "(.{8})(.{4})(.{4})(.{4})(.{12}).*";
  private static final String IPV6_GROUPS = StringUtils.repeat("(.{4})", 8) + ".*";

  private final byte[] key;
  private final int length;
  private final boolean ignoresCase;

  Hmac(RulesNode parameter) {
    super(parameter, "key", "length", "ignoreCase", "keepType");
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
  Step keepingType(TargetColumn column, RulesNode place) {
    UnaryOperator<String> spelling = spelling(column, place);
    boolean whole =
        column.type.kind() == Kind.STRING ? column.width() >= length : column.is("uuid");
    return new TypeKeepingStep(
        column,
        StepEffects.rewriting(column.field, false),
        () -> {
          UnaryOperator<String> hmac = function(() -> {});
          return (value, row) ->
              column.coercer.apply(new StringColumn(spelling.apply(hmac.apply(text(value)))));
        }) {
      /** A pseudonym that is cut to fit is another function than the same in a wider column. */
      @Override
      public boolean isOneToOne() {
        return Hmac.this.isOneToOne() && whole && column.array == null;
      }
    };
  }

  /** Bytes that are no valid text would all read alike. */
  private static String text(Column value) {
    return value instanceof BytesColumn
        ? Hex.encodeHexString(Objects.requireNonNull(value.asBytes()))
        : Objects.requireNonNull(value.asString());
  }

  /** Makes a value of the column's type out of the pseudonym's digits. */
  private UnaryOperator<String> spelling(TargetColumn column, RulesNode place) {
    if (column.isText() || (column.type.kind() == Kind.BYTES && !column.is("bit.*"))) {
      return hex -> StringUtils.left(hex, column.width());
    } else if (!column.is("uuid|inet")) {
      throw column.wrongType(place, "dx_hmac with \"keepType\"", "text, bytes, a uuid or an inet");
    } else if (length < FULL_LENGTH / 2) {
      throw place.error("a uuid or an inet needs a \"length\" of at least 32");
    }
    Pattern groups = Pattern.compile(column.is("uuid") ? UUID_GROUPS : IPV6_GROUPS);
    String form = column.is("uuid") ? "$1-$2-$3-$4-$5" : "$1:$2:$3:$4:$5:$6:$7:$8";
    return hex -> groups.matcher(hex).replaceFirst(form);
  }

  @Override
  String sql(SqlRow row, String text) throws NoSqlForm {
    throw new NoSqlForm("its key must not reach the source");
  }
}

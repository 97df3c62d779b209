package io.dxtransform.step.builtin;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.LongColumn;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.ColumnSelector;
import io.dxtransform.step.Step;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.StepEffects;
import io.dxtransform.step.TableLayout;
import io.dxtransform.step.ValueLimits;
import io.dxtransform.step.builtin.TypeKeepingStep.ValueFunction;
import io.dxtransform.step.crypto.Ff1;
import io.dxtransform.step.crypto.KeyedHash;
import io.dxtransform.step.crypto.TextCipher;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.BadValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Types;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** {@code dx_fpe}: encrypts a text, an integer or a UUID into another of the same form. */
final class Fpe implements StepDefinition {
  private final RulesNode place;
  private final ColumnSelector target;
  private final byte[] key;
  private final int keepFirst;
  private final int keepLast;
  private final BigInteger max;

  /**
   * In a small range, FF1 runs many times until its result is in range, so each result is kept
   * here, plus one. Threads may race, since they write the same.
   */
  private final int @Nullable [] known;

  Fpe(RulesNode parameter) {
    place = parameter;
    target = new StepArguments(parameter, "key", "keepFirst", "keepLast", "max").target;
    key = KeyedHash.subkey("dx_fpe", parameter.get("key").nonEmptyText());
    keepFirst = parameter.has("keepFirst") ? parameter.get("keepFirst").count() : 0;
    keepLast = parameter.has("keepLast") ? parameter.get("keepLast").count() : 0;
    long most =
        parameter.has("max") ? parameter.get("max").whole(1, Long.MAX_VALUE) : Integer.MAX_VALUE;
    max = BigInteger.valueOf(most);
    known = most < Ff1.MIN_DOMAIN / 2 ? new int[(int) most + 1] : null;
  }

  @Override
  public Step bind(TableLayout layout) {
    TargetColumn column = new TargetColumn(target.in(layout), layout);
    if (column.isText()) {
      return new TypeKeepingStep(column, StepEffects.rewriting(column.field, false), this::texts) {
        @Override
        public boolean suitsKeys() {
          return true;
        }
      };
    }
    boolean uuid = column.is("uuid");
    if (!uuid && !column.type.kind().isNumber()) {
      throw column.wrongType(place, "dx_fpe", "text, a number or a uuid");
    } else if (keepFirst > 0 || keepLast > 0) {
      throw column.wrongType(place, "dx_fpe with \"keepFirst\" or \"keepLast\"", "text");
    } else if (!uuid) {
      requireRange(column);
    }
    StepEffects effects = StepEffects.rewriting(column.field, !uuid);
    return new TypeKeepingStep(column, effects, () -> uuid ? uuids() : integers(column)) {
      /** Other numbers have several spellings, such as 1 and 1.0, which give one result. */
      @Override
      public boolean isOneToOne() {
        return column.array == null && (uuid || column.type.kind() == Kind.LONG || isFixedPoint());
      }

      private boolean isFixedPoint() {
        return ValueLimits.greatest(column.type) != null;
      }
    };
  }

  private void requireRange(TargetColumn column) {
    FieldType type = column.type;
    BigDecimal least = ValueLimits.least(type);
    if (type.scale() < 0 || (least != null && least.signum() > 0)) {
      throw column.wrongType(place, "dx_fpe", "a type that holds every integer from 0");
    }
    BigDecimal greatest =
        type.isFloating()
            ? BigDecimal.valueOf(1L << (type.jdbcType() == Types.REAL ? 24 : 53))
            : ValueLimits.greatest(type);
    if (greatest != null && greatest.toBigInteger().compareTo(max) < 0) {
      throw place.error(
          String.format(
              "dx_fpe gives integers up to %s, and \"%s\" holds none above %s. Set \"max\" to at"
                  + " most that, here and on each column that joins with it",
              max, column.name, greatest.toBigInteger()));
    }
  }

  private ValueFunction texts() {
    TextCipher cipher = new TextCipher(new Ff1(key));
    return ValueFunction.onText(
        text -> {
          int length = CodePoints.length(text);
          int from = CodePoints.offset(text, length, keepFirst);
          int to = CodePoints.offset(text, length, Math.max(0, length - keepLast));
          return cipher.encrypt(text, from, Math.max(from, to));
        });
  }

  private ValueFunction uuids() {
    return ValueFunction.onText(new TextCipher(new Ff1(key))::encryptUuid);
  }

  private ValueFunction integers(TargetColumn column) {
    Ff1 ff1 = new Ff1(key);
    boolean whole = column.type.kind() == Kind.LONG;
    return (value, row) -> {
      BigInteger number = integer(value);
      if (number == null || number.signum() < 0 || number.compareTo(max) > 0) {
        throw new BadValue("the value is not an integer from 0 to " + max);
      }
      Column result = new LongColumn(encrypt(ff1, number));
      return whole ? result : column.coercer.apply(result);
    };
  }

  private static @Nullable BigInteger integer(Column value) {
    if (!(value instanceof DoubleColumn)) {
      return value.asBigInteger();
    }
    BigDecimal number = ((DoubleColumn) value).isFinite() ? value.asBigDecimal() : null;
    return number == null || number.stripTrailingZeros().scale() > 0 ? null : number.toBigInteger();
  }

  private BigInteger encrypt(Ff1 ff1, BigInteger number) {
    if (known == null) {
      return ff1.encryptUpTo(max, number, ArrayUtils.EMPTY_BYTE_ARRAY);
    }
    int result = known[number.intValue()];
    if (result == 0) {
      result = ff1.encryptUpTo(max, number, ArrayUtils.EMPTY_BYTE_ARRAY).intValue() + 1;
      known[number.intValue()] = result;
    }
    return BigInteger.valueOf(result - 1L);
  }
}

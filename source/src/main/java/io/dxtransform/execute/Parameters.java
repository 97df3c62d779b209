package io.dxtransform.execute;

import io.dxtransform.database.Binding;
import io.dxtransform.dialect.JdbcTypes;
import io.dxtransform.error.SqlState;
import io.dxtransform.plan.ParameterKinds;
import io.dxtransform.syntax.Operand;
import io.dxtransform.table.Kind;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The values that a client has bound, kept so that they can go wherever a plan needs them. */
public final class Parameters implements ParameterKinds {
  /** No database takes more, and a wild index must not size our arrays. */
  private static final int MOST = 1 << 20;

  private @Nullable Binding[] bindings = new Binding[2];
  private @Nullable Object[] values = new Object[2];
  private @Nullable Operand[] operands = new Operand[2];
  private final Set<String> typeNames = new TreeSet<>();

  /** The parameters that the real driver may turn into another value. */
  private final BitSet converted = new BitSet();

  private int highest;
  private @Nullable String signature;

  public void set(int number, @Nullable Object value, Binding binding) throws SQLException {
    if (number < 1 || number > MOST) {
      throw SqlState.BAD_ARGUMENT.error("There is no parameter " + number + ".");
    }
    if (number >= bindings.length) {
      bindings = Arrays.copyOf(bindings, 2 * number);
      values = Arrays.copyOf(values, 2 * number);
      operands = Arrays.copyOf(operands, 2 * number);
    }
    highest = Math.max(highest, number);
    bindings[number] = binding;
    values[number] = value;
    converted.clear(number);
    classify(number, Operand.of(value));
  }

  /** Says that the real driver will turn a bound value into this JDBC type. */
  public void convertTo(int number, int jdbcType) {
    Kind kind = JdbcTypes.kindOf(jdbcType);
    Object value = values[number];
    boolean same =
        value instanceof String
            ? kind == Kind.STRING
            : (value instanceof Integer && jdbcType == Types.INTEGER)
                || (value instanceof Long && jdbcType == Types.BIGINT);
    converted.set(number, !same);
    if (values[number] != null && operand(number) != Operand.UNSAFE && kind != Kind.OTHER) {
      classify(
          number,
          kind == Kind.STRING
              ? Operand.TEXT
              : kind.isTemporal()
                  ? Operand.TIME
                  : kind == Kind.BYTES
                      ? Operand.OBJECT
                      : isFloating(jdbcType) ? Operand.FLOAT : Operand.NUMBER);
    }
  }

  private static boolean isFloating(int jdbcType) {
    return jdbcType == Types.REAL || jdbcType == Types.FLOAT || jdbcType == Types.DOUBLE;
  }

  /** Says that the real driver will give a value the source's type of this name. */
  public void nameType(@Nullable String name) {
    if (name != null && !name.isEmpty() && typeNames.add(name)) {
      signature = null;
    }
  }

  /** The types that were ever named, any of which may be a domain with checks. */
  @Override
  public Set<String> typeNames() {
    return typeNames;
  }

  private void classify(int number, Operand operand) {
    if (operands[number] != operand) {
      operands[number] = operand;
      signature = null;
    }
  }

  public void clear() {
    Arrays.fill(bindings, null);
    Arrays.fill(values, null);
    highest = 0;
  }

  public Parameters copy() {
    Parameters copy = new Parameters();
    copy.bindings = bindings.clone();
    copy.values = values.clone();
    copy.operands = operands.clone();
    copy.highest = highest;
    copy.converted.or(converted);
    copy.typeNames.addAll(typeNames);
    return copy;
  }

  /** Fails if a value is bound beyond the statement's parameters. */
  public void requireAtMost(int count) throws SQLException {
    if (highest > count) {
      throw SqlState.BAD_ARGUMENT.error(
          "There is no parameter " + highest + " among " + count + ".");
    }
  }

  Binding binding(int number) throws SQLException {
    Binding binding = number < bindings.length ? bindings[number] : null;
    if (binding == null) {
      throw SqlState.BAD_ARGUMENT.error("No value is bound to parameter " + number + ".");
    }
    return binding;
  }

  public @Nullable Object value(int number) throws SQLException {
    binding(number);
    return values[number];
  }

  /** The value, or null if the source may get another. */
  @Nullable Object sentValue(int number) throws SQLException {
    Object value = value(number);
    return converted.get(number) ? null : value;
  }

  @Override
  public Operand operand(int number) {
    Operand operand = number < operands.length ? operands[number] : null;
    return operand == null ? Operand.NOTHING : operand;
  }

  /** Equal for two sets of values exactly if the same conditions are safe with both. */
  public String signature() {
    if (signature == null) {
      StringBuilder text = new StringBuilder();
      for (int number = 1; number < operands.length; number++) {
        text.append(operand(number).name(), 0, 2);
      }
      signature = text.append(typeNames).toString();
    }
    return signature;
  }
}

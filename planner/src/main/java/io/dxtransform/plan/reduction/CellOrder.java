package io.dxtransform.plan.reduction;

import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Foresees how the source will compare two cells of a staged column. Where that depends on more
 * than we know of its collation or type, it names every outcome that is possible. This class itself
 * knows only that a cell equals itself.
 */
public class CellOrder {
  // The outcomes of a comparison, as bits.
  public static final int LESS = 1;
  public static final int EQUAL = 2;
  public static final int GREATER = 4;
  public static final int ANY = LESS | EQUAL | GREATER;

  CellOrder() {}

  public static CellOrder of(Rewriting rewriting, SubqueryColumn column) throws SQLException {
    FieldType type = column.type();
    if (type.kind() == Kind.STRING) {
      return new TextCellOrder(rewriting.textOrder(column), type.isPadded());
    } else if (type.kind().isNumber() && !type.isFloating() && rewriting.isPlainNumber(type)) {
      return new Numbers();
    }
    return type.kind() == Kind.DATE || type.kind() == Kind.DATETIME
        ? new Dates(type.kind() == Kind.DATE)
        : new CellOrder();
  }

  /** The same outcomes with the operands exchanged. */
  public static int reversed(int outcomes) {
    return (outcomes & EQUAL) | (outcomes & LESS) << 2 | (outcomes & GREATER) >> 2;
  }

  static int outcome(int sign) {
    return sign < 0 ? LESS : sign > 0 ? GREATER : EQUAL;
  }

  /** The possible outcomes for two cells, neither of which is NULL. */
  public final int compare(Object left, Object right) {
    if (!(left instanceof String && right instanceof String)
        || "".equals(left)
        || "".equals(right)) {
      // In an Oracle mode, empty text is NULL.
      return ANY;
    }
    return left.equals(right) ? EQUAL : compareDifferent((String) left, (String) right);
  }

  int compareDifferent(String left, String right) {
    return ANY;
  }

  /** Whether it can order the usual cells of its column. */
  public boolean orders() {
    return false;
  }

  /** Cells whose keys differ are unequal, and none that has a key is NULL. Null if it has none. */
  @Nullable Object equalityKey(String cell) {
    return null;
  }

  /**
   * A String or BigDecimal that the column is compared with, as a cell; null if it is converted.
   */
  @Nullable String constant(Object value) {
    return null;
  }

  /** Whether a cell is LIKE a pattern that has no escape character. */
  RowMatch like(String cell, String pattern) {
    return RowMatch.MAYBE;
  }

  /** Integers and decimals. */
  private static final class Numbers extends CellOrder {
    /** MySQL rounds a number with more digits, or reads it as a float. */
    private static final int LONGEST = 30;

    @Override
    int compareDifferent(String left, String right) {
      if (isNatural(left) && isNatural(right)) {
        return outcome(
            left.length() == right.length()
                ? left.compareTo(right)
                : left.length() - right.length());
      }
      BigDecimal one = parse(left);
      BigDecimal other = parse(right);
      return one == null || other == null ? ANY : outcome(one.compareTo(other));
    }

    private static boolean isNatural(String text) {
      boolean digits = text.length() <= LONGEST && text.charAt(0) != '0';
      for (int at = 0; digits && at < text.length(); at++) {
        digits = text.charAt(at) >= '0' && text.charAt(at) <= '9';
      }
      return digits;
    }

    private static @Nullable BigDecimal parse(String text) {
      try {
        return text.length() > LONGEST ? null : new BigDecimal(text);
      } catch (NumberFormatException e) {
        // NaN and the infinities.
        return null;
      }
    }

    @Override
    public boolean orders() {
      return true;
    }

    @Override
    @Nullable Object equalityKey(String cell) {
      BigDecimal number = parse(cell);
      return number == null ? null : number.stripTrailingZeros();
    }

    @Override
    @Nullable String constant(Object value) {
      return value instanceof BigDecimal && Math.abs(((BigDecimal) value).scale()) <= LONGEST
          ? ((BigDecimal) value).toPlainString()
          : null;
    }
  }

  /** Dates and timestamps, whose text sorts as they do unless it has a zone or an odd year. */
  private static final class Dates extends CellOrder {
    private static final int DAY = "2000-01-01".length();
    private static final int SECOND = "2000-01-01 00:00:00".length();

    private final boolean dayOnly;

    Dates(boolean dayOnly) {
      this.dayOnly = dayOnly;
    }

    @Override
    int compareDifferent(String left, String right) {
      if (!isPlain(left) || !isPlain(right)) {
        return ANY;
      }
      // Fractions of a second may differ in their trailing zeros alone.
      int at = StringUtils.indexOfDifference(left, right);
      return at < Math.min(left.length(), right.length())
          ? outcome(left.charAt(at) - right.charAt(at))
          : ANY;
    }

    private boolean isPlain(String text) {
      boolean plain =
          (dayOnly ? text.length() == DAY : text.length() >= SECOND && text.charAt(DAY) == ' ')
              && text.charAt(4) == '-'
              && !text.startsWith("0000")
              && text.charAt(0) != '-';
      for (int at = SECOND; plain && at < text.length(); at++) {
        plain = at == SECOND ? text.charAt(at) == '.' : Character.isDigit(text.charAt(at));
      }
      return plain;
    }

    @Override
    public boolean orders() {
      return true;
    }

    @Override
    @Nullable Object equalityKey(String cell) {
      return isPlain(cell) ? StringUtils.left(cell, SECOND) : null;
    }

    @Override
    @Nullable String constant(Object value) {
      try {
        return dayOnly && value instanceof String && isPlain((String) value)
            ? LocalDate.parse((String) value).toString()
            : null;
      } catch (DateTimeParseException e) {
        return null;
      }
    }
  }
}

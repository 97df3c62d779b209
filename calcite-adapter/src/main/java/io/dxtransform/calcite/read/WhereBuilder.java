package io.dxtransform.calcite.read;

import io.dxtransform.calcite.run.Constant;
import io.dxtransform.calcite.run.Expr;
import io.dxtransform.calcite.run.HashJoin;
import io.dxtransform.calcite.run.QueryContext;
import io.dxtransform.calcite.value.Casts;
import io.dxtransform.calcite.value.CharValue;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Trait;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes the conditions that a scan sends to its source. Each holds for at least the rows that the
 * query keeps, and cannot fail or warn on any row. The query checks every row again. A method
 * returns null where it has no such condition.
 */
public final class WhereBuilder {
  /** A part of a query's filter, as the source can apply it. */
  public interface SourceFilter {
    @Nullable String sql(WhereBuilder where) throws SQLException;
  }

  /** The values of an IN list, which are known only once the statement runs. */
  public interface ValueList {
    /** Null if they are too many. */
    @Nullable Collection<Object> values(QueryContext context) throws SQLException;
  }

  private static final String NEVER = "1 = 0";
  private static final Pattern PLAIN = Pattern.compile("[\\w .,:@*/+-]*");
  private static final Pattern ASCII = Pattern.compile("[ -~]*");
  private static final Pattern PREFIX = Pattern.compile("[A-Za-z0-9]+%");

  /** MySQL compares a longer number as a float. */
  private static final int MOST_DIGITS = 30;

  /** The longest list that every database takes. */
  private static final int SHORT_LIST = 1000;

  private final Dataset dataset;
  private final @Nullable QueryContext context;
  private final boolean hasDialect;

  private final List<String> bound = new ArrayList<>();

  /** Without a context it writes for EXPLAIN, with a question mark for what is not yet known. */
  WhereBuilder(Dataset dataset, @Nullable QueryContext context) {
    this.dataset = dataset;
    this.context = context;
    this.hasDialect = dataset.dialect().rewriting() != null;
  }

  /** The values of the parameters written so far. */
  List<String> bound() {
    return bound;
  }

  public @Nullable String all(List<SourceFilter> conditions) throws SQLException {
    StringJoiner text = new StringJoiner(" AND ");
    for (SourceFilter condition : conditions) {
      String sql = attempt(condition);
      if (sql != null) {
        text.add(sql);
      }
    }
    return text.length() == 0 ? null : text.toString();
  }

  public @Nullable String any(List<SourceFilter> conditions) throws SQLException {
    StringJoiner text = new StringJoiner(" OR ", "(", ")");
    for (SourceFilter condition : conditions) {
      String sql = conditions.size() > SHORT_LIST / 10 ? null : attempt(condition);
      if (sql == null) {
        return null;
      }
      text.add(sql);
    }
    return text.toString();
  }

  private @Nullable String attempt(SourceFilter condition) throws SQLException {
    int before = bound.size();
    String sql = condition.sql(this);
    if (sql == null) {
      bound.subList(before, bound.size()).clear();
    }
    return sql;
  }

  public @Nullable String isNull(int column, boolean wanted) {
    // Some drivers read a zero date as NULL, and MySQL finds one by IS NULL.
    boolean plain = !dataset.dialect().has(Trait.ZERO_DATES) || !dataset.domain(column).isDate();
    return dataset.isSearchable(column) && plain
        ? dataset.quote(column) + (wanted ? " IS NULL" : " IS NOT NULL")
        : null;
  }

  /** The operator is one of {@code = <> < <= > >=}, and the operand reads no row. */
  public @Nullable String compare(int column, String operator, Expr operand) throws SQLException {
    if (!dataset.isSearchable(column)) {
      return null;
    } else if (context == null && !(operand instanceof Constant)) {
      return dataset.quote(column) + " " + operator + " ?";
    }
    Object value = valueOf(operand);
    if (value == null) {
      return NEVER;
    }
    Domain domain = dataset.domain(column);
    boolean equality = operator.equals("=");
    if (!equality && domain == Domain.TEXT && value instanceof String) {
      return byCodePoint(column, operator, (String) value);
    } else if (value instanceof Instant && domain != Domain.TIMESTAMPTZ && !equality) {
      // A day's slack covers any change of the zone's offset.
      value =
          operator.equals("<>")
              ? value
              : Casts.local(value).plusDays(operator.startsWith("<") ? 1 : -1);
    }
    String literal =
        equality || domain.isExactNumber() || domain.isDate() ? literal(column, value) : null;
    return literal == null ? null : dataset.quote(column) + " " + operator + " " + literal;
  }

  private @Nullable Object valueOf(Expr operand) throws SQLException {
    if (context == null) {
      return operand instanceof Constant ? ((Constant) operand).value() : null;
    }
    return operand.eval(Expr.NO_ROW, context);
  }

  private @Nullable String byCodePoint(int column, String operator, String value) {
    Rewriting rewriting = dataset.dialect().rewriting();
    // H2 orders text by UTF-16 units, which agree with code points beside ASCII.
    if (rewriting == null || dataset.views() != null || !PLAIN.matcher(value).matches()) {
      return null;
    }
    try {
      SqlWords words = rewriting.words();
      String text = words.asText(dataset.quote(column), dataset.fields().get(column).type());
      return words.compareText(text, operator, words.text(value));
    } catch (NoSqlForm e) {
      return null;
    }
  }

  /** A LIKE whose escape is no letter or digit. */
  public @Nullable String like(int column, Expr operand) throws SQLException {
    Object pattern = valueOf(operand);
    return dataset.isSearchable(column)
            && dataset.domain(column).isText()
            && dataset.dialect().findsPrefixes(dataset.collation(column))
            && pattern instanceof String
            && PREFIX.matcher((String) pattern).matches()
        ? dataset.quote(column) + " LIKE '" + pattern + "'"
        : null;
  }

  public @Nullable String in(int column, ValueList source) throws SQLException {
    if (!dataset.isSearchable(column)) {
      return null;
    } else if (context == null) {
      return dataset.quote(column) + " IN (...)";
    }
    Collection<Object> values = source.values(context);
    boolean texts = dataset.domain(column).isText();
    if (values == null
        || values.size() > (hasDialect ? HashJoin.MAX_KEYS : SHORT_LIST)
        || (texts && values.size() + bound.size() > HashJoin.MAX_KEYS)) {
      return null;
    }
    StringJoiner list = new StringJoiner(", ", dataset.quote(column) + " IN (", ")");
    for (Object value : values) {
      String literal = literal(column, value);
      if (literal == null) {
        return null;
      }
      list.add(literal);
    }
    return values.isEmpty() ? NEVER : list.toString();
  }

  /** A value as SQL, if the source compares it with the column without converting the column. */
  private @Nullable String literal(int column, Object value) {
    Domain domain = dataset.domain(column);
    if (value instanceof Long || value instanceof BigDecimal) {
      return domain.isExactNumber() ? number(new BigDecimal(value.toString()), domain) : null;
    } else if (value instanceof String || value instanceof CharValue) {
      return domain == (value instanceof String ? Domain.TEXT : Domain.CHAR)
          ? text(column, value.toString())
          : null;
    } else if (!hasDialect) {
      return null;
    } else if (value instanceof LocalDate || value instanceof LocalDateTime) {
      LocalDateTime time = Casts.local(value);
      boolean fits = domain == Domain.DATE || domain == Domain.TIMESTAMP;
      return fits && isOrdinary(time)
          ? (value instanceof LocalDate ? "DATE '" : "TIMESTAMP '") + Casts.text(value) + "'"
          : null;
    } else if (value instanceof Instant && domain == Domain.TIMESTAMPTZ) {
      LocalDateTime time = LocalDateTime.ofInstant((Instant) value, ZoneOffset.UTC);
      return isOrdinary(time) ? "TIMESTAMP WITH TIME ZONE '" + Casts.text(time) + "+00'" : null;
    } else if (value instanceof UUID && domain == Domain.UUID) {
      return dataset.dialect().has(Trait.UUID_CASTS) ? "CAST('" + value + "' AS UUID)" : null;
    }
    return value instanceof Boolean && domain == Domain.BOOLEAN ? value.toString() : null;
  }

  /** Whether every source holds this time as it is. */
  private static boolean isOrdinary(LocalDateTime time) {
    return time.equals(time.truncatedTo(ChronoUnit.MICROS))
        && time.getYear() >= 1600
        && time.getYear() <= 9999;
  }

  private @Nullable String number(BigDecimal value, Domain domain) {
    BigDecimal number = Casts.plain(value.stripTrailingZeros());
    // An unknown source may keep decimals as floats.
    boolean exact =
        hasDialect
            ? number.precision() <= MOST_DIGITS && number.scale() <= MOST_DIGITS
            : domain != Domain.DECIMAL && number.scale() == 0 && number.precision() < 19;
    return exact ? number.toPlainString() : null;
  }

  /** Under any collation, text equals itself. But the column's character set must hold it. */
  private @Nullable String text(int column, String value) {
    if (!hasDialect
        && (value.isEmpty() || dataset.fields().get(column).type().jdbcType() != Types.VARCHAR)) {
      return null;
    } else if (PLAIN.matcher(value).matches()) {
      return "'" + value + "'";
    } else if (dataset.views() != null
        || !(ASCII.matcher(value).matches() || canHold(column, value))) {
      return null;
    }
    bound.add(value);
    return "?";
  }

  private boolean canHold(int column, String value) {
    return value.indexOf(0) < 0
        && StandardCharsets.UTF_8.newEncoder().canEncode(value)
        && dataset.dialect().canHold(value, dataset.collation(column));
  }
}

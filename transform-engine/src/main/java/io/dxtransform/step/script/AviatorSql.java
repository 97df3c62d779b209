package io.dxtransform.step.script;

import com.google.common.base.Strings;
import io.dxtransform.rules.expression.Aviator;
import io.dxtransform.step.SqlRow;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Translates a simple Aviator expression to SQL. It knows only forms that cannot throw, and
 * declines all others. So it also declines functions such as {@code s.left}, which count UTF-16
 * units.
 *
 * <pre>
 * state == 'gone' || age &lt; 18
 * (state IS NOT NULL AND state = 'gone') OR (age IS NULL OR age &lt; 18)
 * </pre>
 */
final class AviatorSql {
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\s*+('[^'\\\\]*+'|\"[^\"\\\\]*+\"|-?[\\w.]++|[=!<>]=|&&|\\|\\||[<>!?:+(),])\\s*+");
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,17}");
  private static final List<String> COMPARISONS = Arrays.asList("==", "!=", "<", "<=", ">", ">=");
  private static final int MOST_TOKENS = 200;

  private enum Type {
    CONDITION,
    TEXT,
    INTEGER_COLUMN,
    INTEGER_CONSTANT,
    NIL
  }

  /** A part of the expression. A condition is never NULL. */
  private static final class Value {
    final Type type;
    final String sql;

    /** The text of a constant. */
    @Nullable String constant;

    /** The field that it names, or -1. */
    int field = -1;

    boolean nullable;

    /** Whether it may hold characters of a column other than the one being set. */
    boolean foreign;

    Value(Type type, String sql, Value... parts) throws NoSqlForm {
      this.type = type;
      this.sql = SqlRow.bounded(sql);
      this.nullable = type == Type.NIL || Stream.of(parts).anyMatch(part -> part.nullable);
      this.foreign = Stream.of(parts).anyMatch(part -> part.foreign);
    }
  }

  private final Deque<String> tokens = new ArrayDeque<>();
  private final Map<String, Integer> columns;
  private final List<Field> fields;
  private final Map<String, Object> constants;
  private final SqlRow row;
  private final SqlWords words;
  private int target = -1;

  /**
   * The fields are as the step finds them, and the columns and constants go by the code's names.
   */
  AviatorSql(
      String code,
      Map<String, Integer> columns,
      List<Field> fields,
      Map<String, Object> constants,
      SqlRow row)
      throws NoSqlForm {
    this.columns = columns;
    this.fields = fields;
    this.constants = constants;
    this.row = row;
    this.words = row.words();
    Matcher token = TOKEN.matcher(code);
    for (int at = 0; at < code.length(); at = token.end()) {
      require(token.region(at, code.length()).lookingAt() && tokens.size() < MOST_TOKENS);
      tokens.add(token.group(1));
    }
  }

  /** Drops the rows for which the expression holds. */
  void drop() throws NoSqlForm {
    Value result = expression();
    require(tokens.isEmpty());
    row.dropIf(condition(result));
  }

  /** Sets a field to the expression's value. */
  void set(int field, FieldType type) throws NoSqlForm {
    target = field;
    Value result = expression();
    // Another column's characters may be missing from this one's character set.
    require(tokens.isEmpty() && type.kind() == Kind.STRING && !result.foreign);
    row.set(field, text(result), type);
  }

  private static void require(boolean known) throws NoSqlForm {
    if (!known) {
      throw new NoSqlForm("it runs only in the JVM");
    }
  }

  private static String condition(Value value) throws NoSqlForm {
    require(value.type == Type.CONDITION);
    return value.sql;
  }

  private static String text(Value value) throws NoSqlForm {
    require(value.type == Type.TEXT || value.type == Type.NIL);
    return value.sql;
  }

  private boolean take(String token) {
    return token.equals(tokens.peek()) && tokens.remove(token);
  }

  private Value expression() throws NoSqlForm {
    Value test = disjunction();
    if (!take("?")) {
      return test;
    }
    Value yes = expression();
    require(take(":"));
    Value no = expression();
    String sql =
        String.format("(CASE WHEN %s THEN %s ELSE %s END)", condition(test), text(yes), text(no));
    return new Value(Type.TEXT, sql, yes, no);
  }

  private Value disjunction() throws NoSqlForm {
    Value left = conjunction();
    return take("||")
        ? new Value(Type.CONDITION, "(" + condition(left) + " OR " + condition(disjunction()) + ")")
        : left;
  }

  private Value conjunction() throws NoSqlForm {
    Value left = comparison();
    return take("&&")
        ? new Value(
            Type.CONDITION, "(" + condition(left) + " AND " + condition(conjunction()) + ")")
        : left;
  }

  private Value comparison() throws NoSqlForm {
    Value left = concatenation();
    if (!COMPARISONS.contains(tokens.peek())) {
      return left;
    }
    String operator = tokens.remove();
    Value right = concatenation();
    if (operator.equals("==") || operator.equals("!=")) {
      String equal = equality(left, right);
      return new Value(Type.CONDITION, operator.equals("==") ? equal : "(NOT " + equal + ")");
    }
    // Text has no such form, since Java orders it by UTF-16 units.
    return new Value(Type.CONDITION, compareInteger(left, operator, right));
  }

  private String equality(Value left, Value right) throws NoSqlForm {
    if (left.type == Type.INTEGER_COLUMN) {
      return right.type == Type.NIL
          ? "(" + left.sql + " IS NULL)"
          : compareInteger(left, "=", right);
    }
    String a = text(left);
    String b = text(right);
    if (right.type == Type.NIL) {
      return "(" + a + " IS NULL)";
    }
    String equal = String.format("(%s IS NOT NULL AND %s)", a, words.compareText(a, "=", b));
    return right.nullable
        ? String.format("(CASE WHEN %s IS NULL THEN (%s IS NULL) ELSE %s END)", b, a, equal)
        : equal;
  }

  /** Nil is less than every number. */
  private String compareInteger(Value column, String operator, Value number) throws NoSqlForm {
    require(column.type == Type.INTEGER_COLUMN && number.type == Type.INTEGER_CONSTANT);
    FieldType type = fields.get(column.field).type();
    return "("
        + column.sql
        + (operator.startsWith("<") ? " IS NULL OR " : " IS NOT NULL AND ")
        + words.compareNumber(column.sql, type, operator, new BigDecimal(number.sql))
        + ")";
  }

  private Value concatenation() throws NoSqlForm {
    Value left = operand();
    while (take("+")) {
      Value right = operand();
      // Without a text, + adds numbers or throws.
      require(Stream.of(left, right).anyMatch(side -> side.type == Type.TEXT && !side.nullable));
      left = new Value(Type.TEXT, words.concat(printed(left), printed(right)), left, right);
      left.nullable = false;
    }
    return left;
  }

  private String printed(Value value) throws NoSqlForm {
    String text = value.type == Type.INTEGER_COLUMN ? row.text(value.field) : text(value);
    return value.nullable ? "COALESCE(" + text + ", " + words.text("null") + ")" : text;
  }

  private Value operand() throws NoSqlForm {
    require(!tokens.isEmpty());
    String token = tokens.remove();
    if (token.equals("!")) {
      return new Value(Type.CONDITION, "(NOT " + condition(operand()) + ")");
    } else if (token.equals("(")) {
      Value inside = expression();
      require(take(")"));
      return inside;
    } else if (take("(")) {
      Value result = call(token, expression());
      require(take(")"));
      return result;
    } else if (token.equals("nil")) {
      return new Value(Type.NIL, "NULLIF(" + words.text("x") + ", " + words.text("x") + ")");
    } else if (token.startsWith("'") || token.startsWith("\"")) {
      return constant(token.substring(1, token.length() - 1));
    } else if (INTEGER.matcher(token).matches()) {
      return new Value(Type.INTEGER_CONSTANT, token);
    }
    Object variable = constants.get(token);
    if (variable instanceof Long || variable instanceof Integer) {
      return new Value(Type.INTEGER_CONSTANT, variable.toString());
    }
    return variable instanceof String ? constant((String) variable) : column(token);
  }

  private Value constant(String text) throws NoSqlForm {
    Value value = new Value(Type.TEXT, words.text(text));
    value.constant = text;
    return value;
  }

  private Value column(String name) throws NoSqlForm {
    int field = columns.getOrDefault(name, -1);
    // Aviator reads a dot as a property, and takes a name that is nil for its function of that
    // name.
    require(field >= 0 && !name.contains(".") && !Aviator.isFunction(name));
    Kind kind = fields.get(field).type().kind();
    require(kind == Kind.STRING || kind == Kind.LONG);
    Value value =
        kind == Kind.STRING
            ? new Value(Type.TEXT, row.text(field))
            : new Value(Type.INTEGER_COLUMN, row.read(field));
    value.field = field;
    value.nullable = true;
    value.foreign = kind == Kind.STRING && field != target;
    return value;
  }

  /** The functions of Commons Lang's StringUtils, which all take nil. */
  private Value call(String function, Value first) throws NoSqlForm {
    String text = text(first);
    if (function.equals("s.isEmpty")) {
      return new Value(
          Type.CONDITION,
          "(" + text + " IS NULL OR " + words.compareText(text, "=", words.text("")) + ")");
    } else if (function.equals("s.defaultString")) {
      Value result = new Value(Type.TEXT, "COALESCE(" + text + ", " + words.text("") + ")", first);
      result.nullable = false;
      return result;
    }
    require(take(","));
    Value part = expression();
    String constant = Strings.nullToEmpty(part.constant);
    require(!constant.isEmpty());
    int length = constant.codePointCount(0, constant.length());
    String at = words.indexOf(text, part.sql);
    String ifAbsent = "(CASE WHEN " + at + " < 0 THEN ";
    switch (function) {
      case "s.contains":
        return holdsOf(text, at + " >= 0");
      case "s.startsWith":
        return holdsOf(text, at + " = 0");
      case "s.endsWith":
        String last =
            words.sliceFrom(text, "GREATEST(" + words.length(text) + " - " + length + ", 0)");
        return holdsOf(text, words.compareText(last, "=", part.sql));
      case "s.substringBefore":
        return new Value(
            Type.TEXT, ifAbsent + text + " ELSE " + words.slice(text, "0", at) + " END)", first);
      default:
        require(function.equals("s.substringAfter"));
        String after = words.sliceFrom(text, "(" + at + " + " + length + ")");
        return new Value(Type.TEXT, ifAbsent + words.text("") + " ELSE " + after + " END)", first);
    }
  }

  private static Value holdsOf(String text, String test) throws NoSqlForm {
    return new Value(Type.CONDITION, "(" + text + " IS NOT NULL AND " + test + ")");
  }
}

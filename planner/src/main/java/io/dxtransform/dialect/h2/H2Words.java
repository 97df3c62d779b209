package io.dxtransform.dialect.h2;

import io.dxtransform.dialect.SessionSettings;
import io.dxtransform.dialect.StandardWords;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.PlainRegex;
import io.dxtransform.step.sql.RegexSyntax;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.math.BigDecimal;
import java.sql.Types;
import org.apache.commons.lang3.StringUtils;

/** Steps in H2's SQL. Its text functions count UTF-16 units, but its regexes count code points. */
final class H2Words extends StandardWords {
  private static final int SHORT_EXPRESSION = 120;

  H2Words(SessionSettings session) {
    super(session);
  }

  @Override
  public String text(String value) throws NoSqlForm {
    return isPlain(value) ? quoted(value) : "UTF8TOSTRING(X'" + utf8Hex(value) + "')";
  }

  @Override
  public String asText(String value, FieldType type) throws NoSqlForm {
    String spelling = String.valueOf(type.sourceName());
    if (type.kind() == Kind.BOOL) {
      return "LOWER(CAST(" + value + " AS VARCHAR))";
    } else if (type.isPadded()) {
      return "RTRIM(CAST(" + value + " AS VARCHAR))";
    } else if (type.jdbcType() == Types.VARCHAR
        || type.kind() == Kind.LONG
        || spelling.startsWith("NUMERIC")
        || spelling.equals("UUID")) {
      return "CAST(" + value + " AS VARCHAR)";
    }
    throw noFormFor(type);
  }

  @Override
  public String length(String text) {
    return unlessAscii(
        text,
        "CHAR_LENGTH(" + text + ")",
        "CHAR_LENGTH(REGEXP_REPLACE(" + text + ", '.', '.', 'n'))");
  }

  /** A code point has at most two units. */
  @Override
  public String isShorter(String text, int count) {
    return "(COALESCE(CHAR_LENGTH("
        + text
        + ") < "
        + 2L * count
        + ", FALSE) AND "
        + super.isShorter(text, count)
        + ")";
  }

  @Override
  public String slice(String text, String start, String count) {
    String exact = "REGEXP_SUBSTR(" + skip(text, start) + ", " + first(count) + ", 1, 1, 'n')";
    return unlessAscii(
        text, "SUBSTRING(" + text + " FROM " + start + " + 1 FOR " + count + ")", exact);
  }

  @Override
  public String sliceFrom(String text, String start) {
    return unlessAscii(text, "SUBSTRING(" + text + " FROM " + start + " + 1)", skip(text, start));
  }

  private static String skip(String text, String start) {
    return "REGEXP_REPLACE(" + text + ", " + first(start) + ", '', 'n')";
  }

  /** Regexes are slow. The test names the text again, so it pays only for a short expression. */
  private static String unlessAscii(String text, String quick, String exact) {
    return quick.length() > SHORT_EXPRESSION
        ? exact
        : String.format(
            "CASE WHEN CHAR_LENGTH(%1$s) = OCTET_LENGTH(%1$s) THEN %2$s ELSE %3$s END",
            text, quick, exact);
  }

  /** No brace is written, as H2's driver would look for JDBC escapes and misread backticks. */
  private static String first(String count) {
    // H2 computes what is constant even in a branch never taken, where a count may be below 0.
    return "'\\A.' || CHAR(123) || '0,' || ABS(" + count + ") || CHAR(125)";
  }

  @Override
  public String indexOf(String text, String part) {
    String at = "LOCATE(" + part + ", " + text + ")";
    String before = "LEFT(" + text + ", " + at + " - 1)";
    return "CASE WHEN " + at + " = 0 THEN -1 ELSE " + length(before) + " END";
  }

  @Override
  public String matches(String text, PlainRegex regex) throws NoSqlForm {
    return "REGEXP_LIKE(" + text + ", " + text(regex.spelled(RegexSyntax.PERL)) + ")";
  }

  @Override
  public String replaceMatches(String text, PlainRegex regex, String replacement) throws NoSqlForm {
    if (StringUtils.containsAny(replacement, '\\', '$')) {
      throw new NoSqlForm("what $ and \\ mean in H2's replacements depends on its mode");
    }
    return String.format(
        "REGEXP_REPLACE(%s, %s, %s)",
        text, text(regex.spelled(RegexSyntax.PERL)), text(replacement));
  }

  @Override
  public String digest(String text, String algorithm, boolean upperCase) {
    String hex = "RAWTOHEX(HASH('" + algorithm + "', STRINGTOUTF8(" + text + ")))";
    return (upperCase ? "UPPER(" : "LOWER(") + hex + ")";
  }

  @Override
  public String compareText(String left, String operator, String right) {
    return "(STRINGTOUTF8(" + left + ") " + operator + " STRINGTOUTF8(" + right + "))";
  }

  @Override
  public String compareNumber(String value, FieldType type, String operator, BigDecimal number)
      throws NoSqlForm {
    return super.compareNumber(widened(value, type), type, operator, number);
  }

  @Override
  protected boolean isZoned(FieldType type) {
    return type.jdbcType() == Types.TIMESTAMP_WITH_TIMEZONE;
  }

  /** DECFLOAT has NaN and the infinities. */
  @Override
  protected String widened(String value, FieldType type) throws NoSqlForm {
    if (String.valueOf(type.sourceName()).startsWith("DECFLOAT")) {
      throw noFormFor(type);
    }
    return "CAST(" + value + " AS NUMERIC(1000, " + type.scale() + "))";
  }
}

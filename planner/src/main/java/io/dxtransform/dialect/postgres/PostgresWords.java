package io.dxtransform.dialect.postgres;

import io.dxtransform.dialect.StandardWords;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.PlainRegex;
import io.dxtransform.step.sql.RegexSyntax;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import org.apache.commons.lang3.StringUtils;

/** Steps in PostgreSQL's SQL. */
final class PostgresWords extends StandardWords {
  private static final int LONGEST_PATTERN = 100;

  private final boolean utf8;

  PostgresWords(PostgresSession session) {
    super(session);
    this.utf8 = session.encoding().equals("UTF8");
  }

  private void requireUtf8() throws NoSqlForm {
    if (!utf8) {
      throw new NoSqlForm("the database's encoding is not UTF-8");
    }
  }

  @Override
  public String text(String value) throws NoSqlForm {
    if (isPlain(value)) {
      return quoted(value) + "::text";
    }
    requireUtf8();
    if (value.indexOf(0) >= 0 || !StandardCharsets.UTF_8.newEncoder().canEncode(value)) {
      throw new NoSqlForm("PostgreSQL cannot hold its text");
    }
    return "E" + quoted(value.replace("\\", "\\\\")) + "::text";
  }

  /**
   * Text functions refuse a nondeterministic collation, so none comes along. The cast drops the
   * padding of a CHAR(n).
   */
  @Override
  public String asText(String value, FieldType type) throws NoSqlForm {
    requireUtf8();
    String spelling = PostgresTypes.spelling(type);
    if (type.kind() == Kind.STRING || spelling.matches("(.*\\.)?citext")) {
      return "(" + value + "::text COLLATE \"default\")";
    } else if ((type.kind().isNumber() && !type.isFloating())
        || type.kind() == Kind.BOOL
        || spelling.matches("uuid|jsonb?")) {
      return value + "::text";
    }
    throw noFormFor(type);
  }

  @Override
  public String length(String text) {
    return "pg_catalog.length(" + text + ")";
  }

  /** LIKE stops at the count, and the planner can tell from its statistics how often it holds. */
  @Override
  public String isShorter(String text, int count) {
    return count > LONGEST_PATTERN
        ? super.isShorter(text, count)
        : "((" + text + " NOT LIKE '" + StringUtils.repeat('_', count) + "%') IS TRUE)";
  }

  /** Unlike substr, left and right read only the code points that they need. */
  @Override
  public String slice(String text, String start, String count) {
    return "pg_catalog.left(" + sliceFrom(text, start) + ", " + count + ")";
  }

  @Override
  public String sliceFrom(String text, String start) {
    if (start.equals("0")) {
      return text;
    }
    return StringUtils.isNumeric(start)
        ? "pg_catalog.right(" + text + ", -" + start + ")"
        : "pg_catalog.substr(" + text + ", " + start + " + 1)";
  }

  @Override
  public String indexOf(String text, String part) {
    return "(pg_catalog.strpos(" + text + ", " + part + ") - 1)";
  }

  @Override
  public String matches(String text, PlainRegex regex) throws NoSqlForm {
    return "("
        + text
        + " OPERATOR(pg_catalog.~) "
        + text(regex.spelled(RegexSyntax.POSTGRES))
        + ")";
  }

  @Override
  public String replaceMatches(String text, PlainRegex regex, String replacement) throws NoSqlForm {
    return String.format(
        "pg_catalog.regexp_replace(%s, %s, %s, %s)",
        text, text(regex.spelled(RegexSyntax.POSTGRES)), text(replacement), text("g"));
  }

  @Override
  public String digest(String text, String algorithm, boolean upperCase) throws NoSqlForm {
    if (algorithm.equals("MD5")) {
      return inCase("pg_catalog.md5(" + text + ")", upperCase);
    } else if (algorithm.equals("SHA-256") || algorithm.equals("SHA-512")) {
      String bytes = "pg_catalog.convert_to(" + text + ", 'UTF8')";
      String hash = algorithm.replace("SHA-", "pg_catalog.sha") + "(" + bytes + ")";
      return inCase("pg_catalog.encode(" + hash + ", 'hex')", upperCase);
    }
    throw new NoSqlForm("PostgreSQL has no " + algorithm);
  }

  /**
   * Equality is by bytes under the default collation too, which lets the planner use statistics.
   */
  @Override
  public String compareText(String left, String operator, String right) {
    boolean ordering = !operator.equals("=") && !operator.equals("<>");
    return ordering
        ? "((" + left + ") COLLATE \"C\" " + operator + " (" + right + ") COLLATE \"C\")"
        : "(" + left + " " + operator + " " + right + ")";
  }

  /** PostgreSQL puts NaN above every number, where the JVM finds it in no order at all. */
  @Override
  public String compareNumber(String value, FieldType type, String operator, BigDecimal number)
      throws NoSqlForm {
    String comparison = super.compareNumber(value, type, operator, number);
    return type.kind() == Kind.DOUBLE && operator.startsWith(">")
        ? "(" + comparison + " AND " + value + " <> 'NaN')"
        : comparison;
  }

  /** A numeric without a precision keeps each value's scale, and may be infinite. */
  @Override
  public String floorTo(String value, FieldType type, BigDecimal width) throws NoSqlForm {
    String floor = super.floorTo(value, type, width);
    return type.precision() != FieldType.UNLIMITED
        ? floor
        : String.format(
            "(CASE WHEN %s::text LIKE '%%Infinity' THEN %s ELSE pg_catalog.round(%s, %s) END)",
            value, value, floor, width.scale());
  }

  @Override
  protected boolean isZoned(FieldType type) {
    return PostgresTypes.isZoned(type);
  }

  @Override
  protected String widened(String value, FieldType type) {
    return value + "::numeric";
  }
}

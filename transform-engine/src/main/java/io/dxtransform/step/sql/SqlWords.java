package io.dxtransform.step.sql;

import io.dxtransform.table.FieldType;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;

/**
 * The operations from which steps build their SQL forms, as one database spells them. Each takes
 * and returns SQL expressions that are safe as operands, gives NULL for NULL, never fails or warns
 * on any value, counts text in code points and ignores collations. A database that cannot promise
 * this for an operation declines it.
 *
 * <p>A step writes standard CASE, COALESCE, IS NULL, AND, OR, NOT, GREATEST, LEAST and arithmetic
 * on lengths itself. Text operands come from {@link #asText}, {@link #text} or another text word.
 */
public interface SqlWords {
  /** A text literal. */
  String text(String value) throws NoSqlForm;

  /**
   * What {@code Column.asString} gives for a value of a type that is no date or time. A CHAR(n)
   * comes without its padding.
   */
  String asText(String value, FieldType type) throws NoSqlForm;

  String length(String text);

  /** Whether the text has fewer code points than the count, which is above 0. False for NULL. */
  default String isShorter(String text, int count) {
    return "(COALESCE(" + length(text) + ", " + count + ") < " + count + ")";
  }

  /**
   * Up to {@code count} code points from {@code start}, which counts from 0. Neither is below 0.
   */
  String slice(String text, String start, String count);

  /** The code points from {@code start} on. */
  String sliceFrom(String text, String start);

  /** Where {@code part} first starts, counted from 0, or -1. */
  String indexOf(String text, String part);

  String concat(String... texts);

  /** The text repeated; empty for a count of 0 or less. */
  String repeat(String text, String count);

  /** The hex digest of the UTF-8 text. The algorithm is MD5, SHA-1 or SHA-256. */
  String digest(String text, String algorithm, boolean upperCase) throws NoSqlForm;

  /** Whether the text holds a match. */
  default String matches(String text, PlainRegex regex) throws NoSqlForm {
    throw new NoSqlForm("the source's regular expressions are not Java's");
  }

  /**
   * Replaces every match. In the replacement, a backslash and a digit stand for a group from 1 to
   * 9, and two backslashes for one.
   */
  default String replaceMatches(String text, PlainRegex regex, String replacement)
      throws NoSqlForm {
    throw new NoSqlForm("the source's regular expressions are not Java's");
  }

  /** Compares by code point. The operator is one of {@code = <> < <= > >=}. */
  String compareText(String left, String operator, String right);

  /** Compares a value of an integer or decimal type. */
  String compareNumber(String value, FieldType type, String operator, BigDecimal number)
      throws NoSqlForm;

  /** Compares a date, or a timestamp without a zone, with a wall-clock time. */
  String compareTime(String value, FieldType type, String operator, LocalDateTime time)
      throws NoSqlForm;

  /** The largest multiple of a positive width that is not above an integer or decimal value. */
  String floorTo(String value, FieldType type, BigDecimal width) throws NoSqlForm;

  /** A date, or a timestamp without a zone, cut to YEARS, MONTHS, DAYS, HOURS or MINUTES. */
  String truncate(String value, FieldType type, ChronoUnit unit) throws NoSqlForm;

  /**
   * Declines when the type has values that no Column can hold, such as a zero date. They make a row
   * dirty, which only the JVM can tell.
   */
  void requireReadable(FieldType type) throws NoSqlForm;
}

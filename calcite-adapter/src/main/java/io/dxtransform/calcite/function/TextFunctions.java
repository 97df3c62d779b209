package io.dxtransform.calcite.function;

import static io.dxtransform.calcite.value.Domain.BIGINT;
import static io.dxtransform.calcite.value.Domain.BOOLEAN;
import static io.dxtransform.calcite.value.Domain.BYTES;
import static io.dxtransform.calcite.value.Domain.CHAR;
import static io.dxtransform.calcite.value.Domain.INTEGER;
import static io.dxtransform.calcite.value.Domain.TEXT;

import io.dxtransform.calcite.value.CharValue;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;

/** Functions on text, which count in code points. */
final class TextFunctions {
  /** The most characters that one call may produce. */
  private static final int LONGEST = 1 << 22;

  private TextFunctions() {}

  static void register(Functions all) {
    all.add("UPPER UCASE", TEXT, a -> map(a[0], Character::toUpperCase), TEXT);
    all.add("LOWER LCASE", TEXT, a -> map(a[0], Character::toLowerCase), TEXT);
    all.add("LENGTH CHAR_LENGTH CHARACTER_LENGTH", INTEGER, a -> length(a[0]), TEXT);
    all.add("LENGTH OCTET_LENGTH", INTEGER, a -> (long) ((byte[]) a[0]).length, BYTES);
    all.add("MD5", TEXT, a -> DigestUtils.md5Hex((String) a[0]), TEXT);
    all.add("REVERSE", TEXT, a -> StringUtils.reverse((String) a[0]), TEXT);
    all.add(
        "SUBSTRING SUBSTR",
        TEXT,
        a -> slice(a[0], (Long) a[1] - 1, Integer.MAX_VALUE),
        TEXT,
        BIGINT);
    all.add("SUBSTRING SUBSTR", TEXT, TextFunctions::substring, TEXT, BIGINT, BIGINT);
    all.add("LEFT", TEXT, a -> slice(a[0], 0, kept(a)), TEXT, BIGINT);
    all.add("RIGHT", TEXT, a -> slice(a[0], length(a[0]) - kept(a), length(a[0])), TEXT, BIGINT);
    all.add("POSITION", INTEGER, a -> position(a[1], a[0]), TEXT, TEXT);
    all.add("STRPOS INSTR", INTEGER, a -> position(a[0], a[1]), TEXT, TEXT);
    all.add("REPLACE", TEXT, TextFunctions::replace, TEXT, TEXT, TEXT);
    all.add("REPEAT", TEXT, a -> repeat((String) a[0], (Long) a[1]), TEXT, BIGINT);
    all.add("SPLIT_PART", TEXT, TextFunctions::splitPart, TEXT, TEXT, BIGINT);
    all.add("STARTS_WITH", BOOLEAN, a -> ((String) a[0]).startsWith((String) a[1]), TEXT, TEXT);

    withSpaceOr(all, "LTRIM", a -> trim(a, true, false), TEXT);
    withSpaceOr(all, "RTRIM", a -> trim(a, false, true), TEXT);
    withSpaceOr(all, "BTRIM", a -> trim(a, true, true), TEXT);
    withSpaceOr(all, "LPAD", a -> padding(a) + slice(a[0], 0, (Long) a[1]), TEXT, BIGINT);
    withSpaceOr(all, "RPAD", a -> slice(a[0], 0, (Long) a[1]) + padding(a), TEXT, BIGINT);
    like(all, "LIKE", c -> c);
    like(all, "ILIKE", Character::toLowerCase);
  }

  /** Adds a function whose last argument is a space unless it is given. */
  private static void withSpaceOr(
      Functions all, String name, ScalarFunction.Formula body, Domain... first) {
    all.add(name, TEXT, a -> body.apply(ArrayUtils.add(a, " ")), first);
    all.add(name, TEXT, body, ArrayUtils.add(first, TEXT));
  }

  /** A CHAR value is matched with its padding. */
  static void like(Functions all, String name, IntUnaryOperator fold) {
    for (Domain domain : Arrays.asList(CHAR, TEXT)) {
      ScalarFunction.Formula body =
          a -> {
            String text = a[0] instanceof CharValue ? ((CharValue) a[0]).shown() : (String) a[0];
            return Like.matches(text, (String) a[1], (String) a[2], fold);
          };
      all.add(name, BOOLEAN, body, domain, TEXT, TEXT);
    }
  }

  static String map(Object text, IntUnaryOperator change) {
    int[] points = ((String) text).codePoints().map(change).toArray();
    return new String(points, 0, points.length);
  }

  static long length(Object text) {
    return ((String) text).codePointCount(0, ((String) text).length());
  }

  /** The code points from one index up to another, as far as the text has them. */
  static String slice(Object value, long from, long to) {
    String text = (String) value;
    long length = length(text);
    int start = (int) Math.max(0, Math.min(from, length));
    int end = (int) Math.max(start, Math.min(to, length));
    return text.substring(text.offsetByCodePoints(0, start), text.offsetByCodePoints(0, end));
  }

  private static String substring(Object[] a) throws SQLException {
    if ((Long) a[2] < 0) {
      throw SqlState.BAD_ARGUMENT.error("A substring's length must not be negative.");
    }
    return slice(a[0], (Long) a[1] - 1, Math.addExact((Long) a[1] - 1, (Long) a[2]));
  }

  /** A negative count means all but that many. */
  private static long kept(Object[] a) {
    return (Long) a[1] < 0 ? length(a[0]) + (Long) a[1] : (Long) a[1];
  }

  private static long position(Object text, Object part) {
    int index = ((String) text).indexOf((String) part);
    return index < 0 ? 0 : ((String) text).codePointCount(0, index) + 1L;
  }

  private static String replace(Object[] a) throws SQLException {
    String text = (String) a[0];
    requireShort(StringUtils.countMatches(text, (String) a[1]), (String) a[2]);
    return a[1].equals("") ? text : text.replace((String) a[1], (String) a[2]);
  }

  private static String repeat(String text, long count) throws SQLException {
    requireShort(count, text);
    return count <= 0 || text.isEmpty() ? "" : StringUtils.repeat(text, (int) count);
  }

  private static void requireShort(long copies, String text) throws SQLException {
    if ((double) copies * text.length() > LONGEST) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A function would produce text of more than " + LONGEST + " characters.");
    }
  }

  private static String padding(Object[] a) throws SQLException {
    long missing = (Long) a[1] - length(a[0]);
    return slice(repeat((String) a[2], missing / Math.max(length(a[2]), 1) + 1), 0, missing);
  }

  private static String trim(Object[] a, boolean leading, boolean trailing) {
    String text = (String) a[0];
    String dropped = (String) a[1];
    int start = 0;
    int end = text.length();
    while (leading && start < end && dropped.indexOf(text.codePointAt(start)) >= 0) {
      start = text.offsetByCodePoints(start, 1);
    }
    while (trailing && start < end && dropped.indexOf(text.codePointBefore(end)) >= 0) {
      end = text.offsetByCodePoints(end, -1);
    }
    return text.substring(start, end);
  }

  private static String splitPart(Object[] a) throws SQLException {
    long number = (Long) a[2];
    if (number == 0) {
      throw SqlState.BAD_ARGUMENT.error("SPLIT_PART counts from 1.");
    }
    String text = (String) a[0];
    String[] parts =
        a[1].equals("") ? new String[] {text} : text.split(Pattern.quote((String) a[1]), -1);
    long index = number > 0 ? number - 1 : parts.length + number;
    return index >= 0 && index < parts.length ? parts[(int) index] : "";
  }
}

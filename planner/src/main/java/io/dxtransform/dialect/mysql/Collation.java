package io.dxtransform.dialect.mysql;

import io.dxtransform.dialect.SubqueryColumn;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The collation and character set that a column of text has in a transformed copy. */
final class Collation {
  /** Those that follow no language's own alphabet. */
  private static final Pattern ALPHABETIC =
      Pattern.compile(
          "latin1_swedish_ci|(utf8(mb[34])?|ascii|latin1)_"
              + "((0900_)?bin|general_ci|unicode(_520)?_ci|(0900|uca1400)_a[is]_c[is])");

  private final String name;
  private final String charset;
  private final Predicate<String> holds;

  Collation(SubqueryColumn column) {
    name = Objects.toString(column.collation(), "utf8mb4_general_ci");
    charset = StringUtils.substringBefore(name, "_");
    holds = repertoire(charset);
  }

  String name() {
    return name;
  }

  String charset() {
    return charset;
  }

  /** See {@link TextOrder#LENIENT_ALPHABETIC}. */
  boolean isAlphabetic() {
    return ALPHABETIC.matcher(name).matches();
  }

  String clause() {
    return " CHARACTER SET " + charset + " COLLATE " + name;
  }

  /** Whether the source would store text as it is, with no question mark for a character. */
  boolean holds(String text) {
    return holds.test(text);
  }

  private static Predicate<String> repertoire(String charset) {
    if (charset.matches("utf8mb4|utf16.*|utf32")) {
      return text -> true;
    } else if (charset.matches("utf8(mb3)?|ucs2")) {
      return text -> text.codePointCount(0, text.length()) == text.length();
    }
    String alias = charset.equals("latin1") ? "windows-1252" : charset;
    Charset known = Charset.isSupported(alias) ? Charset.forName(alias) : StandardCharsets.US_ASCII;
    return known.newEncoder()::canEncode;
  }
}

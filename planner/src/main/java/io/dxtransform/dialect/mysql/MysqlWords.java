package io.dxtransform.dialect.mysql;

import io.dxtransform.dialect.StandardWords;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.PlainRegex;
import io.dxtransform.step.sql.RegexSyntax;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.DecoderException;
import org.apache.commons.codec.binary.Hex;

/** Steps in MySQL's SQL. All text is utf8mb4, and is compared under its binary collation. */
final class MysqlWords extends StandardWords {
  private static final Pattern HEX_LITERAL = Pattern.compile("_utf8mb4 X'((?:\\p{XDigit}{2})*+)'");

  private final MysqlSession session;

  MysqlWords(MysqlSession session) {
    super(session);
    this.session = session;
  }

  private static String unicode(String value) {
    return "(CONVERT(" + value + " USING utf8mb4) COLLATE utf8mb4_bin)";
  }

  @Override
  public String text(String value) throws NoSqlForm {
    String literal = isPlain(value) ? quoted(value) : " X'" + utf8Hex(value) + "'";
    // With a COLLATE clause MySQL would cache the literal, and REPEAT would write into the cache.
    return "(_utf8mb4" + literal + ")";
  }

  /** The literals in an expression that {@link #text} did not find plain. */
  static List<String> literalsIn(String expression) {
    List<String> literals = new ArrayList<>();
    Matcher hex = HEX_LITERAL.matcher(expression);
    while (hex.find()) {
      try {
        literals.add(new String(Hex.decodeHex(hex.group(1)), StandardCharsets.UTF_8));
      } catch (DecoderException e) {
        throw new IllegalStateException(e);
      }
    }
    return literals;
  }

  @Override
  public String asText(String value, FieldType type) throws NoSqlForm {
    boolean plainNumber =
        type.kind().isNumber()
            && !type.isFloating()
            && !MysqlTypes.is(type, "year")
            && !String.valueOf(type.sourceName()).contains("zerofill");
    if (type.kind() == Kind.STRING || plainNumber || MysqlTypes.isAny(type, "enum", "set")) {
      return unicode(value);
    }
    throw noFormFor(type);
  }

  @Override
  public String length(String text) {
    return "CHAR_LENGTH(" + text + ")";
  }

  @Override
  public String slice(String text, String start, String count) {
    return "SUBSTRING(" + text + ", " + start + " + 1, " + count + ")";
  }

  @Override
  public String sliceFrom(String text, String start) {
    return "SUBSTRING(" + text + ", " + start + " + 1)";
  }

  @Override
  public String indexOf(String text, String part) {
    return "(LOCATE(" + part + ", " + unicode(text) + ") - 1)";
  }

  @Override
  public String concat(String... texts) {
    return "CONCAT(" + String.join(", ", texts) + ")";
  }

  @Override
  public String matches(String text, PlainRegex regex) throws NoSqlForm {
    String like = regex.asLike();
    if (like == null) {
      return "(" + unicode(text) + " REGEXP " + pcre(regex) + ")";
    }
    StringJoiner all = new StringJoiner(" AND ", "(", ")");
    all.add(unicode(text) + " LIKE " + text(like) + " ESCAPE '!'");
    for (char lineEnd : PlainRegex.LINE_ENDS.toCharArray()) {
      all.add(
          "LOCATE(X'" + utf8Hex(String.valueOf(lineEnd)) + "', CAST(" + text + " AS BINARY)) = 0");
    }
    return all.toString();
  }

  @Override
  public String replaceMatches(String text, PlainRegex regex, String replacement) throws NoSqlForm {
    return String.format(
        "REGEXP_REPLACE(%s, %s, %s)", unicode(text), pcre(regex), text(replacement));
  }

  /** MySQL limits the steps of any search, and MariaDB those that backtrack. */
  private String pcre(PlainRegex regex) throws NoSqlForm {
    if (!session.isMariaDb() || regex.backtracks()) {
      throw new NoSqlForm("the source's regular expressions may give up on a long value");
    }
    return text(regex.spelled(RegexSyntax.PERL));
  }

  @Override
  public String digest(String text, String algorithm, boolean upperCase) throws NoSqlForm {
    if (!hasDigest(algorithm)) {
      throw new NoSqlForm("this server has no " + algorithm);
    }
    String call =
        isSha2(algorithm)
            ? "SHA2(" + text + ", " + algorithm.replace("SHA-", "") + ")"
            : algorithm.replace("-", "") + "(" + text + ")";
    return unicode(inCase(call, upperCase));
  }

  private static boolean isSha2(String algorithm) {
    return algorithm.equals("SHA-256") || algorithm.equals("SHA-512");
  }

  /** Newer MySQL has moved MD5 and SHA1 into an optional component. */
  private boolean hasDigest(String algorithm) {
    return isSha2(algorithm) || !session.valueOf(algorithm.replace("-", "") + "('')").isEmpty();
  }

  /** Bytes, because even the binary collation pads with spaces. */
  @Override
  public String compareText(String left, String operator, String right) {
    return "(CAST(" + left + " AS BINARY) " + operator + " CAST(" + right + " AS BINARY))";
  }

  @Override
  public String compareNumber(String value, FieldType type, String operator, BigDecimal number)
      throws NoSqlForm {
    if (MysqlTypes.is(type, "year")) {
      throw noFormFor(type);
    }
    return super.compareNumber(value, type, operator, number);
  }

  @Override
  protected boolean isZoned(FieldType type) {
    return false;
  }

  @Override
  protected String widened(String value, FieldType type) throws NoSqlForm {
    if (type.precision() - type.scale() > 30) {
      throw noFormFor(type);
    }
    return "CAST(" + value + " AS DECIMAL(65, " + type.scale() + "))";
  }

  @Override
  public void requireReadable(FieldType type) throws NoSqlForm {
    if (type.kind().isTemporal()) {
      throw new NoSqlForm("only the JVM finds a zero date dirty");
    }
  }
}

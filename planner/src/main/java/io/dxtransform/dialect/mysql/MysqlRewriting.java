package io.dxtransform.dialect.mysql;

import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.dialect.TextOrder;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.SQLException;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/** Subqueries in MySQL and MariaDB. */
final class MysqlRewriting extends Rewriting {
  /** Longer text cannot be a VARCHAR in utf8mb4. */
  static final int WIDEST_VARCHAR = 16383;

  /** Four bytes a character, and room for steps that join or lengthen values. */
  private static final int GROWTH = 64;

  private final MysqlSession session;
  private final boolean mariaDb;

  MysqlRewriting(MysqlSession session) {
    super(new MysqlWords(session));
    this.session = session;
    this.mariaDb = session.isMariaDb();
  }

  /** Whether the session would convert a result's text, so that a stage fetches it as bytes. */
  static boolean fetchesTextAsBytes(MysqlSession session) throws SQLException {
    // Only Connector/J decodes each column by its own character set.
    return !session
        .resultCharset()
        .matches(session.usesConnectorJ() ? "none|utf8mb4|binary" : "utf8mb4");
  }

  @Override
  public String typed(String expression, SubqueryColumn column) throws NoSqlForm {
    FieldType type = column.type();
    if (type.jdbcType() == Types.VARCHAR) {
      return typedText(expression, type.precision(), new Collation(column));
    } else if (type.jdbcType() == Types.DECIMAL && type.precision() > 0) {
      return "CAST(" + expression + " AS DECIMAL(" + type.precision() + ", " + type.scale() + "))";
    } else if (type.jdbcType() == Types.BIGINT) {
      return "CAST(" + expression + (type.unsigned() ? " AS UNSIGNED)" : " AS SIGNED)");
    }
    throw new NoSqlForm("CAST cannot give the type " + type.sourceName());
  }

  /**
   * Gives text its collation as a column has it. A COLLATE clause would not do: it overrules the
   * collation of whatever the text is compared with, and clashes with another such clause.
   */
  private String typedText(String expression, int width, Collation collation) throws NoSqlForm {
    if (!MysqlWords.literalsIn(expression).stream().allMatch(collation::holds)) {
      throw new NoSqlForm("the character set " + collation.charset() + " lacks a part of its text");
    }
    boolean narrow = width > 0 && width <= WIDEST_VARCHAR;
    // An expression that is always NULL has no width, and would make a CHAR(0).
    String sized = narrow ? expression : "IF(TRUE, " + expression + ", _utf8mb4' ')";
    String cast = "CAST(" + sized + " AS CHAR" + (narrow ? "(" + width + ")" : "");
    if (mariaDb) {
      return cast + collation.clause() + ")";
    } else if (collation
        .name()
        .equals(
            session.valueOf(
                "COLLATION(CAST('' AS CHAR CHARACTER SET " + collation.charset() + "))"))) {
      return cast + " CHARACTER SET " + collation.charset() + ")";
    } else if (!collation.charset().equals("utf8mb4")) {
      throw new NoSqlForm("CAST cannot give the collation " + collation.name());
    }
    // JSON_UNQUOTE's text yields to any column's collation, even to one in a branch never taken.
    String column =
        "(SELECT v FROM JSON_TABLE('[]', '$[*]' COLUMNS (v VARCHAR(1)"
            + collation.clause()
            + " PATH '$')) dx_collation)";
    String text = "IF(TRUE, JSON_UNQUOTE(JSON_QUOTE(" + sized + ")), " + column + ")";
    return narrow ? "LEFT(" + text + ", " + width + ")" : text;
  }

  @Override
  public String assigned(String expression, SubqueryColumn column) {
    FieldType type = column.type();
    if (type.kind() == Kind.LONG && !MysqlTypes.is(type, "year")) {
      return "CAST(" + expression + (type.unsigned() ? " AS UNSIGNED)" : " AS SIGNED)");
    }
    return MysqlTypes.isAny(type, "date", "datetime", "time")
        ? "CAST(" + expression + " AS " + type.sourceName() + ")"
        : super.assigned(expression, column);
  }

  @Override
  public String fence() {
    return allRows();
  }

  @Override
  public boolean survivesCase(FieldType type) {
    return MysqlTypes.isAny(type, "varchar", "int", "bigint", "decimal", "date", "datetime")
        && !String.valueOf(type.sourceName()).contains("zerofill");
  }

  /** MariaDB makes an INTEGER of a BIT that it groups through a merged subquery. */
  @Override
  public boolean groupsUnfenced(FieldType type) {
    return !mariaDb || !MysqlTypes.is(type, "bit");
  }

  /**
   * A sort reads only the first max_sort_length bytes, hence the digest. In other character sets,
   * two values can be the same in Unicode. A YEAR equals numbers of two digits.
   */
  @Override
  public @Nullable String exactKey(String column, SubqueryColumn stored) {
    if (stored.type().kind() != Kind.STRING) {
      return MysqlTypes.is(stored.type(), "year") ? null : super.exactKey(column, stored);
    }
    String text = stored.type().isPadded() ? "RTRIM(" + column + ")" : column;
    return new Collation(stored).charset().matches("utf8.*|latin1")
        ? "UNHEX(SHA2(CONVERT(" + text + " USING utf8mb4), 256))"
        : null;
  }

  @Override
  public boolean sortsGroups() {
    return mariaDb;
  }

  /** MariaDB's driver leaves the JDBC escapes of a plain statement to the server. */
  @Override
  public String label(String typed, boolean prepared) throws SQLException {
    boolean translated = prepared || session.usesConnectorJ();
    return translated && typed.contains("{") ? session.withoutEscapes(typed) : typed;
  }

  @Override
  public boolean stages(FieldType type) {
    if (MysqlTypes.isAny(type, "enum", "set")) {
      return !mariaDb && MysqlTypes.spellsLabelsPlainly(type.sourceName());
    }
    return (type.kind() != Kind.OTHER && !MysqlTypes.is(type, "bit"))
        || MysqlTypes.is(type, "json");
  }

  @Override
  public String fetch(String column, FieldType type) throws SQLException {
    if (type.kind() == Kind.BYTES) {
      return column;
    }
    // A FLOAT prints six digits, fewer than it holds.
    String value = type.isFloating() ? column + " + 0e0" : column;
    String text = "CAST(" + value + " AS CHAR CHARACTER SET utf8mb4)";
    if (fetchesTextAsBytes(session)) {
      return "CONVERT(" + text + " USING binary)";
    }
    return type.kind() == Kind.STRING || type.jdbcType() == Types.DECIMAL ? column : text;
  }

  @Override
  public @Nullable String size(String column, FieldType type) {
    // In a stage, a letter of two bytes takes six.
    String growth = type.kind() == Kind.BYTES ? "" : "3 * ";
    return isLong(type) ? growth + "LENGTH(" + column + ")" : null;
  }

  private static boolean isLong(FieldType type) {
    return type.kind() == Kind.STRING
        || type.kind() == Kind.BYTES
        || (type.kind() == Kind.OTHER && !MysqlTypes.isAny(type, "enum", "set"));
  }

  /** A LIMIT overrules sql_select_limit. */
  @Override
  public String allRows() {
    return " LIMIT 18446744073709551615";
  }

  @Override
  public boolean mayOverflow(FieldType type) throws SQLException {
    return isLong(type)
        && (type.precision() <= 0 || (long) GROWTH * type.precision() > session.maxAllowedPacket());
  }

  @Override
  public TextOrder textOrder(SubqueryColumn column) {
    return new Collation(column).isAlphabetic() ? TextOrder.LENIENT_ALPHABETIC : TextOrder.UNKNOWN;
  }

  /** A YEAR takes 99 for 1999. */
  @Override
  public boolean isPlainNumber(FieldType type) {
    return !MysqlTypes.is(type, "year");
  }

  @Override
  public Boolean nullIsLeast() {
    return true;
  }

  @Override
  public String isCounted(String expression) {
    return "(" + expression + ") IS NOT NULL";
  }

  @Override
  public String totalAsCount(String expression) {
    return "CAST(COALESCE(SUM(" + expression + "), 0) AS SIGNED)";
  }
}

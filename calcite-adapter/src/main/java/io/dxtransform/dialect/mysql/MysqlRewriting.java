package io.dxtransform.dialect.mysql;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Queries;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Stage;
import io.dxtransform.sql.NoSqlForm;
import io.dxtransform.sql.SqlWords;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Subqueries in MySQL and MariaDB. */
final class MysqlRewriting implements Rewriting {
  /** Longer text cannot be a VARCHAR in utf8mb4. */
  static final int WIDEST_VARCHAR = 16383;

  private final Dialect dialect;
  private final Queries queries;
  private final SqlWords words;
  private final boolean mariaDb;
  private final Map<String, String> usualCollations = new HashMap<>();
  private long packet;
  private long variables;

  MysqlRewriting(Dialect dialect, Queries queries, boolean mariaDb) {
    this.mariaDb = mariaDb;
    this.dialect = dialect;
    this.queries = queries;
    this.words = new MysqlWords(queries);
  }

  boolean isMariaDb() {
    return mariaDb;
  }

  @Override
  public SqlWords words() {
    return words;
  }

  @Override
  public String typed(String expression, Stage.Slot slot) throws NoSqlForm {
    FieldType type = slot.type();
    if (type.jdbcType() == Types.VARCHAR) {
      return typedText(expression, type.precision(), new Collation(slot));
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
    } else if (collation.name().equals(usualCollation(collation.charset()))) {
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

  /** The collation that CAST gives, or empty if the source will not say. */
  private String usualCollation(String charset) {
    return usualCollations.computeIfAbsent(
        charset,
        key -> {
          try {
            return queries.text(
                "SELECT COLLATION(CAST('' AS CHAR CHARACTER SET " + key + ")) LIMIT 1");
          } catch (SQLException e) {
            return "";
          }
        });
  }

  @Override
  public String fence() {
    return MysqlCatalog.ALL_ROWS;
  }

  @Override
  public boolean survivesCase(FieldType type) {
    return MysqlTypes.isAny(type, "varchar", "int", "bigint", "decimal", "date", "datetime")
        && !String.valueOf(type.sourceName()).contains("zerofill");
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
  public String fetch(String column, FieldType type) {
    if (type.kind() == Kind.STRING || type.jdbcType() == Types.DECIMAL) {
      return column;
    } else if (type.kind() == Kind.BYTES) {
      return "HEX(" + column + ")";
    }
    // A FLOAT prints six digits, fewer than it holds.
    String value = type.isFloating() ? column + " + 0e0" : column;
    return "CAST(" + value + " AS CHAR CHARACTER SET utf8mb4)";
  }

  @Override
  public Stage stage(List<Stage.Slot> slots) {
    return new JsonStage(this, dialect, queries, slots);
  }

  /** The most bytes that one statement, or one value, may have. */
  long packet() throws SQLException {
    if (packet == 0) {
      packet = Long.parseLong(queries.text("SELECT @@max_allowed_packet LIMIT 1"));
    }
    return packet;
  }

  String newVariable() {
    return "@dxtransform_" + ++variables;
  }
}

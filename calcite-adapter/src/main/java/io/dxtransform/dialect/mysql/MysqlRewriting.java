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
import java.util.List;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;

/** Subqueries in MySQL and MariaDB. */
final class MysqlRewriting implements Rewriting {
  /** Longer text cannot be a VARCHAR in utf8mb4. */
  static final int WIDEST_VARCHAR = 16383;

  private final Dialect dialect;
  private final Queries queries;
  private final SqlWords words;
  private long packet;
  private long variables;

  MysqlRewriting(Dialect dialect, Queries queries) {
    this.dialect = dialect;
    this.queries = queries;
    this.words = new MysqlWords(queries);
  }

  static String collationOf(Stage.Slot slot) {
    return Objects.toString(slot.collation(), "utf8mb4_general_ci");
  }

  static String charsetOf(Stage.Slot slot) {
    return StringUtils.substringBefore(collationOf(slot), "_");
  }

  @Override
  public SqlWords words() {
    return words;
  }

  @Override
  public String typed(String expression, Stage.Slot slot) throws NoSqlForm {
    FieldType type = slot.type();
    if (type.kind() == Kind.STRING) {
      boolean narrow = type.precision() > 0 && type.precision() <= WIDEST_VARCHAR;
      String width = narrow ? "(" + type.precision() + ")" : "";
      String cast = "CAST(" + expression + " AS CHAR" + width + " CHARACTER SET " + charsetOf(slot);
      return cast + ") COLLATE " + collationOf(slot);
    } else if (type.jdbcType() == Types.DECIMAL && type.precision() > 0) {
      return "CAST(" + expression + " AS DECIMAL(" + type.precision() + ", " + type.scale() + "))";
    } else if (type.jdbcType() == Types.BIGINT) {
      return "CAST(" + expression + (type.unsigned() ? " AS UNSIGNED)" : " AS SIGNED)");
    }
    throw new NoSqlForm("CAST cannot give the type " + type.sourceName());
  }

  @Override
  public String fence() {
    return MysqlCatalog.ALL_ROWS;
  }

  @Override
  public boolean survivesCase(FieldType type) {
    return MysqlTypes.is(type, "varchar|int|bigint|decimal|date|datetime")
        && !String.valueOf(type.sourceName()).contains("zerofill");
  }

  @Override
  public boolean stages(FieldType type) {
    return (type.kind() != Kind.OTHER && !MysqlTypes.is(type, "bit")) || MysqlTypes.is(type, "json");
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

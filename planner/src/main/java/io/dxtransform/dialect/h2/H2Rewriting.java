package io.dxtransform.dialect.h2;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.dialect.TextOrder;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.SQLException;
import java.sql.Types;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Subqueries in H2. */
final class H2Rewriting extends Rewriting {

  private static final Pattern PLAIN_ARRAY =
      Pattern.compile(
          "(\\w*INT\\w*|NUMERIC|REAL|DOUBLE PRECISION|BOOLEAN|UUID|CHARACTER( VARYING)?)"
              + "(\\(.*\\))?( ARRAY(\\[\\d+])?)+");

  private final Dialect dialect;

  H2Rewriting(Dialect dialect) {
    super(new H2Words(dialect.settings()));
    this.dialect = dialect;
  }

  String spelling(FieldType type) {
    String own = type.sourceName();
    boolean unlimited = type.precision() == FieldType.UNLIMITED;
    if (own != null && !(type.kind() == Kind.STRING && unlimited && own.endsWith(")"))) {
      return own;
    } else if (type.kind() == Kind.STRING) {
      // H2 counts UTF-16 units, and CAST cuts off what does not fit.
      return unlimited ? "VARCHAR" : "VARCHAR(" + 2L * type.precision() + ")";
    } else if (type.kind() == Kind.DOUBLE && !type.isFloating()) {
      return unlimited ? "DECFLOAT" : "NUMERIC(" + type.precision() + ", " + type.scale() + ")";
    }
    return dialect.typeName(type);
  }

  @Override
  public String typed(String expression, SubqueryColumn column) {
    return "CAST(" + expression + " AS " + spelling(column.type()) + ")";
  }

  /** Under a condition that is always false, a bare CASE would have no type. */
  @Override
  public String when(String condition, String value, SubqueryColumn column) {
    return typed(super.when(condition, value, column), column);
  }

  @Override
  public String fence() {
    return " OFFSET 0 ROWS";
  }

  @Override
  public boolean seeksInAnyColumn() {
    return true;
  }

  @Override
  public boolean survivesCase(FieldType type) {
    return type.kind() != Kind.OTHER;
  }

  /** The database may have a collation, and a column may ignore case. */
  @Override
  public @Nullable String exactKey(String column, SubqueryColumn stored) {
    FieldType type = stored.type();
    if (type.kind() != Kind.STRING || type.jdbcType() == Types.CLOB) {
      return super.exactKey(column, stored);
    }
    return "STRINGTOUTF8(" + (type.isPadded() ? "RTRIM(" + column + ")" : column) + ")";
  }

  /** A step writes an array's elements as text, from which only plain types can be cast. */
  @Override
  public boolean stages(FieldType type) {
    return type.jdbcType() != Types.ARRAY || PLAIN_ARRAY.matcher(spelling(type)).matches();
  }

  @Override
  public String fetch(String column, FieldType type) {
    return column;
  }

  @Override
  public @Nullable String size(String column, FieldType type) {
    if (type.kind() == Kind.STRING) {
      return "CHAR_LENGTH(" + column + ")";
    }
    return type.kind() == Kind.BYTES ? "OCTET_LENGTH(" + column + ")" : null;
  }

  /** Any VARCHAR may ignore case, since a setting can make it so. */
  @Override
  public TextOrder textOrder(SubqueryColumn column) throws SQLException {
    return dialect.settings().hasDatabaseCollation()
        ? TextOrder.UNKNOWN
        : TextOrder.LENIENT_ALPHABETIC;
  }

  /** DEFAULT_NULL_ORDERING decides. */
  @Override
  public @Nullable Boolean nullIsLeast() {
    return null;
  }
}

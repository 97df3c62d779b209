package io.dxtransform.dialect.postgres;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.step.sql.SqlWords;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Subqueries in PostgreSQL. */
final class PostgresRewriting extends Rewriting {
  private static final Pattern NO_EQUALITY =
      Pattern.compile("(json|xml|point|line|lseg|box|path|polygon|circle|jsonpath)(\\[\\])?");

  private static final Pattern ALWAYS_SHORT =
      Pattern.compile("uuid|inet|cidr|macaddr8?|money|oid|point|(interval|time)[^\\[]*");

  private final Dialect dialect;

  PostgresRewriting(Dialect dialect, SqlWords words) {
    super(words);
    this.dialect = dialect;
  }

  @Override
  public String typed(String expression, SubqueryColumn column) {
    String cast = "CAST(" + expression + " AS " + PostgresTypes.spelling(column.type()) + ")";
    String collation = column.collation();
    return collation == null
            || !(column.type().kind() == Kind.STRING || column.type().kind() == Kind.OTHER)
        ? cast
        : cast + " COLLATE " + collation;
  }

  @Override
  public String fence() {
    return " OFFSET 0";
  }

  @Override
  public boolean survivesCase(FieldType type) {
    return false;
  }

  @Override
  public boolean groups(FieldType type) {
    return !NO_EQUALITY.matcher(PostgresTypes.spelling(type)).matches();
  }

  /** Once pgjdbc turns to binary transfer, its text for other types is not the server's. */
  @Override
  public String fetch(String column, FieldType type) {
    String floats = PinnedText.withAllDigits(dialect, column, type);
    if (floats != null) {
      return floats;
    }
    boolean faithful = type.kind() == Kind.STRING || (type.kind().isNumber() && !type.isFloating());
    return faithful ? column : column + "::text";
  }

  @Override
  public @Nullable String size(String column, FieldType type) {
    if (type.kind() == Kind.STRING || type.kind() == Kind.BYTES) {
      // Bytes travel as hex digits.
      String length = "pg_catalog.octet_length(" + column + ")::pg_catalog.int8";
      return type.kind() == Kind.BYTES ? "2 * " + length : length;
    }
    return type.kind() != Kind.OTHER || ALWAYS_SHORT.matcher(PostgresTypes.spelling(type)).matches()
        ? null
        : "pg_catalog.octet_length(" + column + "::pg_catalog.text)::pg_catalog.int8";
  }
}

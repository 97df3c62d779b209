package io.dxtransform.dialect.postgres;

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

/** Subqueries in PostgreSQL. */
final class PostgresRewriting extends Rewriting {
  private static final Pattern NO_EQUALITY =
      Pattern.compile("(json|xml|point|line|lseg|box|path|polygon|circle|jsonpath)(\\[\\])?");

  private static final Pattern ALWAYS_SHORT =
      Pattern.compile("uuid|inet|cidr|macaddr8?|money|oid|point|(interval|time)[^\\[]*");

  private final Dialect dialect;
  private final PostgresSession session;

  PostgresRewriting(Dialect dialect, PostgresSession session) {
    super(new PostgresWords(session));
    this.session = session;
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

  /** The default collation is deterministic. The cast to text strips the padding of a CHAR. */
  @Override
  public @Nullable String exactKey(String column, SubqueryColumn stored) {
    if (stored.type().kind() != Kind.STRING) {
      return super.exactKey(column, stored);
    }
    return stored.collation() == null && !stored.type().isPadded()
        ? column
        : "CAST(" + column + " AS pg_catalog.text) COLLATE pg_catalog.\"C\"";
  }

  @Override
  public String least(String expression) {
    return "pg_catalog." + super.least(expression);
  }

  @Override
  public boolean showsRowOrder(SubqueryColumn column) {
    FieldType type = column.type();
    boolean unlimited = type.precision() == FieldType.UNLIMITED;
    switch (type.kind()) {
      case STRING:
        return column.collation() != null || (type.isPadded() && unlimited);
      case DOUBLE:
        return unlimited;
      case OTHER:
        // An enum counts as VARCHAR.
        return !type.isUuid() && type.jdbcType() != Types.VARCHAR;
      default:
        return false;
    }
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

  /** The default collation and the built-in ones tell all texts apart, and a user's may not. */
  @Override
  public TextOrder textOrder(SubqueryColumn column) throws SQLException {
    String collation = column.collation();
    // A name is cut short, and another encoding may have one code for two characters.
    if ((collation != null && !collation.startsWith("pg_catalog."))
        || "name".equals(column.type().sourceName())) {
      return TextOrder.UNKNOWN;
    } else if (!session.encoding().equals("UTF8")) {
      return session.isAlphabetic(collation) ? TextOrder.LENIENT_ALPHABETIC : TextOrder.UNKNOWN;
    }
    return session.isAlphabetic(collation) ? TextOrder.EXACT_ALPHABETIC : TextOrder.EXACT;
  }

  @Override
  public Boolean nullIsLeast() {
    return false;
  }

  /** The sum still belongs to the outer query, whose column gets the label that a count has. */
  @Override
  public String totalAsCount(String expression) {
    return "(SELECT CAST(COALESCE(pg_catalog.sum(" + expression + "), 0) AS BIGINT) AS count)";
  }
}

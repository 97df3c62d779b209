package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.function.Functions;
import io.dxtransform.calcite.value.Domain;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlIntervalLiteral;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlTypeNameSpec;
import org.apache.calcite.sql.SqlUnknownLiteral;
import org.apache.calcite.sql.SqlUuidLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * Rewrites literals and casts as calls of our cast functions. Calcite would otherwise give them a
 * length or precision, and pad or round the values.
 *
 * <pre>
 * 'ab'                      becomes  "AS TEXT"('ab')
 * 1.50                      becomes  "AS DECIMAL"('1.50')
 * CAST(a AS DECIMAL(5, 2))  becomes  FIT_TO_TYPE("AS DECIMAL"(a), 5, 2)
 * </pre>
 */
final class LiteralRewriter {
  private static final Map<String, Domain> TYPES = new HashMap<>();

  static {
    name(Domain.BOOLEAN, "BOOLEAN BOOL");
    name(Domain.INTEGER, "INTEGER INT4 SMALLINT INT2 TINYINT");
    name(Domain.BIGINT, "BIGINT INT8");
    name(Domain.DECIMAL, "DECIMAL");
    name(Domain.REAL, "REAL FLOAT4");
    name(Domain.DOUBLE, "DOUBLE FLOAT FLOAT8");
    name(Domain.CHAR, "CHAR");
    name(Domain.TEXT, "VARCHAR TEXT");
    name(Domain.DATE, "DATE");
    name(Domain.TIME, "TIME");
    name(Domain.TIMESTAMP, "TIMESTAMP DATETIME");
    name(Domain.TIMESTAMPTZ, "TIMESTAMPTZ TIMESTAMP_TZ TIMESTAMP_WITH_LOCAL_TIME_ZONE");
    name(Domain.INTERVAL, "INTERVAL");
    name(Domain.BYTES, "VARBINARY BYTEA");
    name(Domain.UUID, "UUID");
  }

  private LiteralRewriter() {}

  private static void name(Domain domain, String names) {
    for (String name : names.split(" ")) {
      TYPES.put(name, domain);
    }
  }

  static SqlCall call(String name, SqlParserPos at, SqlNode... operands) {
    return new DxFunction(name).createCall(at, operands);
  }

  static SqlNode text(String text, SqlParserPos at) {
    return typed(text, Domain.TEXT, at);
  }

  private static SqlNode typed(String text, Domain domain, SqlParserPos at) {
    return call(Functions.castTo(domain), at, SqlLiteral.createCharString(text, at));
  }

  static SqlNode rewrite(SqlLiteral literal) {
    SqlParserPos at = literal.getParserPosition();
    if (literal instanceof SqlCharStringLiteral) {
      return text(literal.getValueAs(String.class), at);
    } else if (literal instanceof SqlNumericLiteral) {
      BigDecimal number = literal.getValueAs(BigDecimal.class);
      boolean whole =
          ((SqlNumericLiteral) literal).isExact()
              && number.scale() == 0
              && number.unscaledValue().bitLength() < Long.SIZE;
      return whole ? literal : typed(number.toString(), Domain.DECIMAL, at);
    } else if (literal instanceof SqlUnknownLiteral) {
      SqlUnknownLiteral tagged = (SqlUnknownLiteral) literal;
      return typed(tagged.getValue(), domain(tagged.tag.replace(" WITH TIME ZONE", "_TZ")), at);
    } else if (literal instanceof SqlIntervalLiteral) {
      SqlIntervalLiteral.IntervalValue value =
          literal.getValueAs(SqlIntervalLiteral.IntervalValue.class);
      SqlNode span = interval(value.getIntervalLiteral(), value.getIntervalQualifier());
      return value.getSign() < 0 ? call("-", at, span) : span;
    } else if (literal instanceof SqlUuidLiteral) {
      return typed(literal.getValueAs(UUID.class).toString(), Domain.UUID, at);
    }
    switch (literal.getTypeName()) {
      case NULL:
      case BOOLEAN:
      case SYMBOL:
      case BINARY:
        return literal.clone(at);
      case DATE:
      case TIME:
      case TIMESTAMP:
        return typed(String.valueOf(literal.getValue()), domain(literal.getTypeName().name()), at);
      default:
        throw UncheckedSqlException.unsupported("the literal " + literal);
    }
  }

  static SqlNode interval(String count, SqlIntervalQualifier unit) {
    if (!unit.isSingleDatetimeField()) {
      throw UncheckedSqlException.unsupported("an interval of " + unit);
    }
    return typed(count + " " + unit(unit), Domain.INTERVAL, unit.getParserPosition());
  }

  static String unit(SqlIntervalQualifier unit) {
    return unit.timeFrameName == null ? unit.timeUnitRange.name() : unit.timeFrameName;
  }

  private static Domain domain(String type) {
    Domain domain = TYPES.get(type.toUpperCase(Locale.ROOT).replace(' ', '_'));
    if (domain == null) {
      throw UncheckedSqlException.unsupported("the type " + type);
    }
    return domain;
  }

  /** SQLite's casts cut a fraction off and ignore a length, and its REAL is a double. */
  private static SqlNode sqliteCast(SqlNode value, SqlNode target) {
    String name = target.toString().toUpperCase(Locale.ROOT).replace("`", "");
    if (!name.matches("TEXT|VARCHAR|REAL|DOUBLE|FLOAT|INTEGER|BIGINT")) {
      throw UncheckedSqlException.unsupported("a cast to " + name + " on SQLite");
    }
    String kind = name.matches("TEXT|VARCHAR") ? "TEXT" : name.contains("INT") ? "INTEGER" : "REAL";
    return call(Functions.SQLITE + kind, target.getParserPosition(), value);
  }

  static SqlNode cast(SqlNode value, SqlNode target, SqlSemantics semantics) {
    if (semantics == SqlSemantics.SQLITE) {
      return sqliteCast(value, target);
    }
    SqlParserPos at = target.getParserPosition();
    if (!(target instanceof SqlDataTypeSpec)
        || ((SqlDataTypeSpec) target).getCollectionsTypeName() != null) {
      throw UncheckedSqlException.unsupported("a cast to " + target);
    }
    SqlTypeNameSpec type = ((SqlDataTypeSpec) target).getTypeNameSpec();
    Domain domain = domain(String.join(".", type.getTypeName().names));
    SqlNode converted = call(Functions.castTo(domain), at, value);
    int precision = domain == Domain.CHAR ? 1 : -1;
    int scale = 0;
    if (type instanceof SqlBasicTypeNameSpec) {
      precision = Math.max(precision, ((SqlBasicTypeNameSpec) type).getPrecision());
      scale = Math.max(scale, ((SqlBasicTypeNameSpec) type).getScale());
    }
    if (precision >= 0 && !(domain.isText() || domain.isDate() || domain == Domain.DECIMAL)) {
      throw UncheckedSqlException.unsupported("a cast to " + target);
    }
    return precision < 0
        ? converted
        : call(
            Functions.FIT,
            at,
            converted,
            SqlLiteral.createExactNumeric(Integer.toString(precision), at),
            SqlLiteral.createExactNumeric(Integer.toString(scale), at));
  }
}

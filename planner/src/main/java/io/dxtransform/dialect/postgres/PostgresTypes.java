package io.dxtransform.dialect.postgres;

import io.dxtransform.dialect.JdbcTypes;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.Types;
import java.util.LinkedHashMap;
import java.util.Map;

/** PostgreSQL's types, and the JDBC types that pgjdbc reports for them. */
final class PostgresTypes {
  static final int HEADER = 4;
  private static final int MICROSECONDS = 6;
  private static final Map<String, Integer> JDBC_TYPES = new LinkedHashMap<>();

  static {
    JDBC_TYPES.put("int2", Types.SMALLINT);
    JDBC_TYPES.put("int4", Types.INTEGER);
    JDBC_TYPES.put("int8", Types.BIGINT);
    JDBC_TYPES.put("numeric", Types.NUMERIC);
    JDBC_TYPES.put("float4", Types.REAL);
    JDBC_TYPES.put("float8", Types.DOUBLE);
    JDBC_TYPES.put("varchar", Types.VARCHAR);
    JDBC_TYPES.put("text", Types.VARCHAR);
    JDBC_TYPES.put("name", Types.VARCHAR);
    JDBC_TYPES.put("bpchar", Types.CHAR);
    JDBC_TYPES.put("bool", Types.BIT);
    JDBC_TYPES.put("date", Types.DATE);
    JDBC_TYPES.put("time", Types.TIME);
    JDBC_TYPES.put("timestamp", Types.TIMESTAMP);
    JDBC_TYPES.put("timestamptz", Types.TIMESTAMP);
    JDBC_TYPES.put("bytea", Types.BINARY);
  }

  private PostgresTypes() {}

  /** A column's type, from pg_type's name and category, format_type's text and the modifier. */
  static FieldType of(String name, String category, String spelling, int modifier) {
    Integer known = JDBC_TYPES.get(name);
    if (known == null) {
      int jdbcType =
          category.equals("A") ? Types.ARRAY : category.equals("E") ? Types.VARCHAR : Types.OTHER;
      return new FieldType(Kind.OTHER, jdbcType, spelling, FieldType.UNLIMITED, 0, false);
    }
    Kind kind = JdbcTypes.kindOf(known);
    int precision = FieldType.UNLIMITED;
    int scale = 0;
    if (kind == Kind.LONG) {
      precision = known == Types.SMALLINT ? 5 : known == Types.INTEGER ? 10 : 19;
    } else if (kind == Kind.TIME || kind == Kind.DATETIME) {
      scale = modifier < 0 ? MICROSECONDS : modifier;
    } else if (kind == Kind.STRING && modifier >= HEADER) {
      precision = modifier - HEADER;
    } else if (known == Types.NUMERIC && modifier >= HEADER) {
      precision = (modifier - HEADER) >> 16;
      // The scale is eleven bits with a sign.
      scale = (modifier - HEADER) << 21 >> 21;
    }
    return new FieldType(kind, known, spelling, precision, scale, false);
  }

  static String nameOf(int jdbcType) {
    Kind kind = JdbcTypes.kindOf(jdbcType);
    String ofKind = "varchar";
    for (Map.Entry<String, Integer> type : JDBC_TYPES.entrySet()) {
      if (type.getValue() == jdbcType) {
        return type.getKey();
      }
      if (JdbcTypes.kindOf(type.getValue()) == kind && !type.getKey().startsWith("float")) {
        ofKind = type.getKey();
      }
    }
    return kind == Kind.STRING ? "varchar" : ofKind;
  }

  /** The type as a cast names it. */
  static String spelling(FieldType type) {
    String own = type.sourceName();
    boolean unlimited = type.precision() == FieldType.UNLIMITED;
    if (own != null) {
      return type.kind() == Kind.STRING && unlimited && own.endsWith(")") ? "varchar" : own;
    }
    String name = nameOf(type.jdbcType());
    if (unlimited) {
      return name;
    } else if (name.equals("numeric")) {
      return name + "(" + type.precision() + "," + type.scale() + ")";
    }
    return name.equals("varchar") ? name + "(" + type.precision() + ")" : name;
  }

  static boolean isZoned(FieldType type) {
    return spelling(type).endsWith(" with time zone");
  }
}

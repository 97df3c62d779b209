package io.dxtransform.step;

import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.Types;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The types that a rule can give a column. */
public final class TypeNames {
  private static final Pattern DECIMAL =
      Pattern.compile("(?:decimal|numeric)\\((\\d{1,3})(?:,(\\d{1,3}))?\\)");
  private static final Pattern VARCHAR = Pattern.compile("varchar\\(\\d+\\)");
  private static final int MICROS = 6;
  private static final Map<String, FieldType> TYPES = new LinkedHashMap<>();

  static {
    put(Kind.STRING, Types.VARCHAR, FieldType.UNLIMITED, 0, "varchar", "text", "string");
    put(Kind.LONG, Types.BIGINT, 19, 0, "bigint", "long");
    put(Kind.LONG, Types.INTEGER, 10, 0, "integer", "int");
    put(Kind.DOUBLE, Types.NUMERIC, FieldType.UNLIMITED, 0, "decimal", "numeric");
    put(Kind.DOUBLE, Types.DOUBLE, 17, 0, "double");
    put(Kind.BOOL, Types.BOOLEAN, 1, 0, "boolean", "bool");
    put(Kind.DATE, Types.DATE, 10, 0, "date");
    put(Kind.TIME, Types.TIME, 8, 0, "time");
    put(Kind.DATETIME, Types.TIMESTAMP, 26, MICROS, "timestamp", "datetime");
    put(Kind.BYTES, Types.VARBINARY, FieldType.UNLIMITED, 0, "varbinary", "bytes");
  }

  private TypeNames() {}

  private static void put(Kind kind, int jdbcType, int precision, int scale, String... names) {
    for (String name : names) {
      TYPES.put(name, new FieldType(kind, jdbcType, null, precision, scale, false));
    }
  }

  /** The type of one of the plain names. */
  public static FieldType named(String name) {
    return Objects.requireNonNull(TYPES.get(name));
  }

  public static FieldType parse(RulesNode place) {
    String name = place.text().toLowerCase(Locale.ROOT).replace(" ", "");
    Matcher decimal = DECIMAL.matcher(name);
    if (decimal.matches()) {
      int precision = Integer.parseInt(decimal.group(1));
      int scale = decimal.group(2) == null ? 0 : Integer.parseInt(decimal.group(2));
      if (precision == 0 || scale > precision) {
        throw place.error("a decimal needs a precision above 0, and a scale no greater");
      }
      return new FieldType(Kind.DOUBLE, Types.NUMERIC, null, precision, scale, false);
    }
    FieldType type = TYPES.get(VARCHAR.matcher(name).matches() ? "varchar" : name);
    if (type == null) {
      throw place.unknown("type", place.text(), TYPES.keySet());
    }
    return type;
  }
}

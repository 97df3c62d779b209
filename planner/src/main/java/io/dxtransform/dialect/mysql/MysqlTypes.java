package io.dxtransform.dialect.mysql;

import io.dxtransform.dialect.JdbcTypes;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** MySQL's types as DataX sees them, whatever the driver's options make of them. */
final class MysqlTypes {
  private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");

  private MysqlTypes() {}

  /** A column's type, from DATA_TYPE, COLUMN_TYPE, and its length or digits. */
  static FieldType of(String name, String spelling, long precision, int scale) {
    int jdbcType = spelling.equals("bit(1)") ? Types.BIT : jdbcTypeOf(name);
    Kind kind = name.matches("enum|set|json") ? Kind.OTHER : JdbcTypes.kindOf(jdbcType);
    int size = precision > Integer.MAX_VALUE ? FieldType.UNLIMITED : (int) precision;
    boolean unsigned = kind.isNumber() && spelling.contains("unsigned");
    FieldType type = new FieldType(kind, jdbcType, spelling, size, scale, unsigned);
    return name.equals("enum") && spellsLabelsPlainly(spelling)
        ? type.withLabels(labels(spelling))
        : type;
  }

  /** The catalog shows an emoji in a label as a question mark, and escapes others. */
  static boolean spellsLabelsPlainly(@Nullable String spelling) {
    return StringUtils.containsNone(spelling, "?\\");
  }

  private static List<String> labels(String spelling) {
    List<String> labels = new ArrayList<>();
    for (Matcher label = LABEL.matcher(spelling); label.find(); ) {
      labels.add(label.group(1).replace("''", "'"));
    }
    return labels;
  }

  /** A SET gives each of its members once, in the order of its definition. */
  static String inSetOrder(String text, FieldType type) {
    List<String> members = Arrays.asList(text.split(",", -1));
    List<String> labels = labels(String.valueOf(type.sourceName()));
    labels.retainAll(members);
    return labels.containsAll(members) ? String.join(",", labels) : text;
  }

  private static int jdbcTypeOf(String name) {
    switch (name) {
      case "tinyint":
        return Types.TINYINT;
      case "smallint":
      case "year":
        return Types.SMALLINT;
      case "mediumint":
      case "int":
        return Types.INTEGER;
      case "bigint":
        return Types.BIGINT;
      case "decimal":
        return Types.DECIMAL;
      case "float":
        return Types.REAL;
      case "double":
        return Types.DOUBLE;
      case "char":
      case "enum":
      case "set":
        return Types.CHAR;
      case "varchar":
        return Types.VARCHAR;
      case "date":
        return Types.DATE;
      case "time":
        return Types.TIME;
      case "datetime":
      case "timestamp":
        return Types.TIMESTAMP;
      case "binary":
        return Types.BINARY;
      case "varbinary":
      case "bit":
        return Types.VARBINARY;
      default:
        if (name.endsWith("text") || name.equals("json")) {
          return Types.LONGVARCHAR;
        }
        return name.endsWith("blob") ? Types.LONGVARBINARY : Types.OTHER;
    }
  }

  /** Whether the source's name for a type, without its size, is this one. */
  static boolean is(FieldType type, String name) {
    String spelling = type.sourceName();
    return spelling != null
        && spelling.startsWith(name)
        && (spelling.length() == name.length()
            || !Character.isLetter(spelling.charAt(name.length())));
  }

  static boolean isAny(FieldType type, String... names) {
    return Arrays.stream(names).anyMatch(name -> is(type, name));
  }
}

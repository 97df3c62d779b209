package io.dxtransform.value.array;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.BadValue;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * An array type, read from its spelling: PostgreSQL's {@code text[]} or H2's {@code INTEGER ARRAY}.
 */
public final class ArrayType {
  private static final Pattern SPELLING =
      Pattern.compile("(?s)(.+?)(\\[]|( ARRAY(?:\\[(\\d{1,9})])?)+)");
  private static final Pattern SIZE = Pattern.compile("\\((\\d{1,9})(?:, ?(-?\\d{1,9}))?\\)");

  private final FieldType element;
  private final String suffix;

  /** Those that the type declares. PostgreSQL leaves their number to each value. */
  private final int dimensions;

  private final int maxLength;
  private final ArraySyntax syntax;

  private ArrayType(Matcher spelling) {
    element = elementType(spelling.group(1));
    suffix = spelling.group(2);
    boolean braces = suffix.equals("[]");
    maxLength =
        suffix.endsWith("]") && !braces ? Integer.parseInt(spelling.group(4)) : Integer.MAX_VALUE;
    dimensions = braces ? 1 : StringUtils.countMatches(suffix, "ARRAY");
    syntax =
        braces
            ? new BraceSyntax(spelling.group(1).equals("box") ? ';' : ',')
            : new BracketSyntax(dimensions);
  }

  /** Null for any other type, and for PostgreSQL's int2vector and oidvector. */
  public static @Nullable ArrayType of(FieldType type) {
    if (type.jdbcType() != Types.ARRAY) {
      return null;
    }
    Matcher spelling = SPELLING.matcher(String.valueOf(type.sourceName()));
    return spelling.matches() ? new ArrayType(spelling) : null;
  }

  private static FieldType elementType(String spelling) {
    Matcher size = SIZE.matcher(spelling);
    boolean sized = size.find();
    int precision = sized ? Integer.parseInt(size.group(1)) : FieldType.UNLIMITED;
    int scale = sized && size.group(2) != null ? Integer.parseInt(size.group(2)) : 0;
    switch (size.replaceFirst("").toLowerCase(Locale.ROOT)) {
      case "character":
      case "bpchar":
        return new FieldType(Kind.STRING, Types.CHAR, spelling, precision, 0, false);
      case "character varying":
      case "text":
        return new FieldType(Kind.STRING, Types.VARCHAR, spelling, precision, 0, false);
      case "tinyint":
        return plain(Kind.LONG, Types.TINYINT, spelling);
      case "smallint":
        return plain(Kind.LONG, Types.SMALLINT, spelling);
      case "integer":
        return plain(Kind.LONG, Types.INTEGER, spelling);
      case "bigint":
        return plain(Kind.LONG, Types.BIGINT, spelling);
      case "numeric":
      case "decimal":
        return new FieldType(Kind.DOUBLE, Types.NUMERIC, spelling, precision, scale, false);
      case "real":
        return plain(Kind.DOUBLE, Types.REAL, spelling);
      case "double precision":
        return plain(Kind.DOUBLE, Types.DOUBLE, spelling);
      case "boolean":
        return plain(Kind.BOOL, Types.BOOLEAN, spelling);
      case "date":
        return plain(Kind.DATE, Types.DATE, spelling);
      case "time":
      case "time without time zone":
        return plain(Kind.TIME, Types.TIME, spelling);
      case "timestamp":
      case "timestamp without time zone":
      case "timestamp with time zone":
        return plain(Kind.DATETIME, Types.TIMESTAMP, spelling);
      default:
        return plain(Kind.OTHER, Types.OTHER, spelling);
    }
  }

  private static FieldType plain(Kind kind, int jdbcType, String spelling) {
    return new FieldType(kind, jdbcType, spelling, FieldType.UNLIMITED, 0, false);
  }

  /** The type of the innermost elements. */
  public FieldType element() {
    return element;
  }

  /**
   * The array of the same shape whose elements are text of any length. PostgreSQL's array operators
   * do not mix text[] with varchar[], so each of the two stays what it is.
   */
  public FieldType ofText() {
    boolean varchar = String.valueOf(element.sourceName()).startsWith("character varying");
    String text =
        !suffix.equals("[]") ? "CHARACTER VARYING" : varchar ? "character varying" : "text";
    return plain(Kind.OTHER, Types.ARRAY, text + suffix);
  }

  /** The elements of a value that is not NULL. Throws BadValue if it is no array of this shape. */
  public ArrayColumn read(Column value) {
    ArrayColumn array =
        value instanceof ArrayColumn
            ? (ArrayColumn) value
            : syntax.parse(String.valueOf(value.asString()));
    if (array.elements.size() > maxLength) {
      throw new BadValue("it has more elements than the type holds");
    }
    return array;
  }

  /** An array of this type, with the given one's shape and bounds, and each element mapped. */
  public ArrayColumn map(ArrayColumn array, UnaryOperator<@Nullable String> function) {
    List<?> elements = map(array.elements, function, 1);
    return new ArrayColumn(array.bounds + syntax.print(elements), array.bounds, elements);
  }

  private List<?> map(List<?> items, UnaryOperator<@Nullable String> function, int dimension) {
    List<@Nullable Object> mapped = new ArrayList<>(items.size());
    for (Object item : items) {
      if (item instanceof List) {
        mapped.add(map((List<?>) item, function, dimension + 1));
      } else {
        // In H2 a whole inner array can be NULL, which is no element.
        mapped.add(item == null && dimension < dimensions ? null : function.apply((String) item));
      }
    }
    return mapped;
  }

  /** A boolean element's text. */
  public String print(boolean truth) {
    return syntax.print(truth);
  }
}

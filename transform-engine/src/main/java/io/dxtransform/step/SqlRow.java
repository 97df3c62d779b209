package io.dxtransform.step;

import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.step.sql.SqlWords;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.Formats;
import java.nio.charset.StandardCharsets;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The row in a chain as SQL expressions: each field's value, and when a step drops or throws. */
public final class SqlRow {
  /** A step repeats its input's expression, so SQL grows exponentially along a chain. */
  private static final int MAX_LENGTH = 32_768;

  private final SqlWords words;
  private final Formats formats;
  private final List<Field> source;
  private final IntFunction<String> column;
  private final Map<Integer, String> values = new HashMap<>();
  private final Map<Integer, FieldType> types = new HashMap<>();
  private final BitSet unknown = new BitSet();
  private @Nullable String drops;
  private @Nullable String fails;

  public SqlRow(SqlWords words, Formats formats, List<Field> source, IntFunction<String> column) {
    this.words = words;
    this.formats = formats;
    this.source = source;
    this.column = column;
  }

  public static String bounded(String sql) throws NoSqlForm {
    if (sql.length() > MAX_LENGTH) {
      throw new NoSqlForm("its SQL would be too long");
    }
    return sql;
  }

  public SqlWords words() {
    return words;
  }

  /** The field's expression, for the result. */
  public String value(int field) {
    String value = values.get(field);
    return value == null ? column.apply(field) : value;
  }

  /** The field's expression, for a step that reads it. */
  public String read(int field) throws NoSqlForm {
    if (unknown.get(field)) {
      throw new NoSqlForm("an earlier step on its column runs only in the JVM");
    }
    if (!values.containsKey(field)) {
      words.requireReadable(source.get(field).type());
    }
    return value(field);
  }

  /** What {@code Column.asString} gives for the field. */
  public String text(int field) throws NoSqlForm {
    String value = read(field);
    FieldType computed = types.get(field);
    FieldType type = computed == null ? source.get(field).type() : computed;
    Kind kind = type.kind();
    if (computed != null && kind == Kind.STRING) {
      return value;
    }
    if (kind.isTemporal()) {
      throw new NoSqlForm("the source spells dates and times in its own way");
    }
    if (computed != null && kind != Kind.LONG) {
      throw new NoSqlForm("the source may spell a computed value in another way");
    }
    if (kind == Kind.BYTES && !formats.encoding().equals(StandardCharsets.UTF_8)) {
      throw new NoSqlForm("column.encoding is not UTF-8");
    }
    return words.asText(value, type);
  }

  public void set(int field, String value, FieldType type) throws NoSqlForm {
    values.put(field, bounded(value));
    types.put(field, type);
    unknown.clear(field);
  }

  /** Notes that a step without SQL wrote these fields. */
  public void forget(BitSet fields) {
    unknown.or(fields);
  }

  /** The step drops the rows for which a condition, which is never NULL, holds. */
  public void dropIf(String condition) throws NoSqlForm {
    drops = bounded(condition);
  }

  /** The step throws on the rows for which a condition, which is never NULL, holds. */
  public void throwIf(String condition) throws NoSqlForm {
    fails = bounded(condition);
  }

  /** Clears the conditions of the step before. */
  public void nextStep() {
    drops = null;
    fails = null;
  }

  public @Nullable String dropCondition() {
    return drops;
  }

  public @Nullable String throwCondition() {
    return fails;
  }
}

package io.dxtransform.dialect.mysql;

import io.dxtransform.catalog.Name;
import io.dxtransform.dialect.ColumnChange;
import io.dxtransform.dialect.ColumnListing;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.table.FieldType;
import java.sql.Types;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The rows of information_schema.COLUMNS and COLUMN_PRIVILEGES in MySQL and MariaDB. */
final class MysqlColumnListing extends ColumnListing {
  private static final long LONGTEXT_BYTES = 4_294_967_295L;

  /** MariaDB lists a default as an SQL literal, and shows its value. */
  private static final String UNQUOTED_DEFAULT =
      "CASE WHEN COLUMN_DEFAULT = 'NULL' THEN NULL WHEN LEFT(COLUMN_DEFAULT, 1) = '''' THEN"
          + " REPLACE(REPLACE(REPLACE(REPLACE(REPLACE("
          + "MID(COLUMN_DEFAULT, 2, CHAR_LENGTH(COLUMN_DEFAULT) - 2), '''''', ''''),"
          + " _utf8mb4 X'5C5C', _utf8mb4 X'00'), _utf8mb4 X'5C6E', _utf8mb4 X'0A'),"
          + " _utf8mb4 X'5C72', _utf8mb4 X'0D'), _utf8mb4 X'00', _utf8mb4 X'5C')"
          + " ELSE COLUMN_DEFAULT END";

  private final boolean mariaDb;
  private final boolean definitions;

  private MysqlColumnListing(Dialect dialect, boolean mariaDb, boolean definitions) {
    super(dialect);
    this.mariaDb = mariaDb;
    this.definitions = definitions;
  }

  static @Nullable ColumnListing of(Dialect dialect, boolean mariaDb, Name table) {
    String name = table.toString().toLowerCase(Locale.ROOT);
    return name.matches("information_schema\\.(columns|column_privileges|columns_extensions)")
        ? new MysqlColumnListing(dialect, mariaDb, name.endsWith("columns"))
        : null;
  }

  @Override
  public @Nullable String positionColumn() {
    return definitions ? "ordinal_position" : null;
  }

  @Override
  public @Nullable Values row(ColumnChange column) throws NoSqlForm {
    if (!definitions || column.isHidden()) {
      return super.row(column);
    }
    Values row = new Values().set("is_nullable", column.isNullable() ? "'YES'" : "'NO'");
    if (column.isRetyped()) {
      row.set("(character|collation|numeric|datetime|srs)_.*", NULL)
          .set("column_default", mariaDb && column.isNullable() ? "'NULL'" : NULL)
          .set("extra", "IF(" + ROW + ".EXTRA LIKE '%INVISIBLE%', 'INVISIBLE', '')")
          .set("generation_expression", mariaDb ? NULL : "''")
          .set("is_generated", "'NEVER'");
      setType(row, column.copy());
    } else if (mariaDb && column.isNullable()) {
      row.set("column_default", "COALESCE(" + ROW + ".COLUMN_DEFAULT, 'NULL')");
    }
    if (column.isAdded()) {
      row.set("column_name", literal(column.copy().name()))
          .set("column_key|column_comment|extra", "''");
    }
    return row;
  }

  private void setType(Values row, SubqueryColumn column) throws NoSqlForm {
    FieldType type = column.type();
    boolean unlimited = type.precision() == FieldType.UNLIMITED;
    switch (type.kind()) {
      case LONG:
        boolean big = type.jdbcType() == Types.BIGINT;
        name(row, big ? "bigint" : "int", !mariaDb ? "" : big ? "(20)" : "(11)");
        digits(row, big ? 19 : 10, 0);
        break;
      case BOOL:
        digits(name(row, "tinyint", "(1)"), 3, 0);
        break;
      case DOUBLE:
        int precision = unlimited ? 65 : type.precision();
        int scale = unlimited ? 30 : type.scale();
        if (type.isFloating()) {
          name(row, "double", "").set("numeric_precision", 22);
        } else {
          digits(name(row, "decimal", "(" + precision + "," + scale + ")"), precision, scale);
        }
        break;
      case DATE:
        name(row, "date", "");
        break;
      case TIME:
      case DATETIME:
        int fraction = Math.min(type.scale(), 6);
        name(
                row,
                type.jdbcType() == Types.TIME ? "time" : "datetime",
                fraction == 0 ? "" : "(" + fraction + ")")
            .set("datetime_precision", fraction);
        break;
      case BYTES:
        name(row, "longblob", "").set("character_.*_length", LONGTEXT_BYTES);
        break;
      default:
        setText(row, type.precision(), new Collation(column));
    }
  }

  private void setText(Values row, int width, Collation collation) throws NoSqlForm {
    row.set("character_set_name", literal(collation.charset()))
        .set("collation_name", literal(collation.name()));
    if (width == FieldType.UNLIMITED || width > MysqlRewriting.WIDEST_VARCHAR) {
      name(row, "longtext", "").set("character_.*_length", LONGTEXT_BYTES);
    } else {
      name(row, "varchar", "(" + width + ")")
          .set("character_maximum_length", width)
          .set("character_octet_length", width * longestCharacter(collation.charset()));
    }
  }

  private static int longestCharacter(String charset) {
    if (charset.matches("utf8mb4|utf16.*|utf32|gb18030")) {
      return 4;
    } else if (charset.matches("utf8(mb3)?|ujis|eucjpms")) {
      return 3;
    }
    return charset.matches("big5|cp932|euckr|gb2312|gbk|sjis|ucs2") ? 2 : 1;
  }

  private static Values name(Values row, String name, String size) {
    return row.set("data_type", "'" + name + "'").set("column_type", "'" + name + size + "'");
  }

  private static void digits(Values row, int precision, int scale) {
    row.set("numeric_precision", precision).set("numeric_scale", scale);
  }

  @Override
  public Map<String, String> shownColumns(boolean full) {
    Map<String, String> shown = new LinkedHashMap<>();
    shown.put("Field", "COLUMN_NAME");
    shown.put("Type", "COLUMN_TYPE");
    if (full) {
      shown.put("Collation", "COLLATION_NAME");
    }
    shown.put("Null", "IS_NULLABLE");
    shown.put("Key", "COLUMN_KEY");
    shown.put("Default", mariaDb ? UNQUOTED_DEFAULT : "COLUMN_DEFAULT");
    shown.put("Extra", "EXTRA");
    if (full) {
      shown.put("Privileges", "PRIVILEGES");
      shown.put("Comment", "COLUMN_COMMENT");
    }
    return shown;
  }

  @Override
  public UnaryOperator<String> definitionOfCopy(
      List<ColumnChange> columns, Set<String> changed, Set<String> computed) throws NoSqlForm {
    Map<String, String> types = new HashMap<>();
    for (ColumnChange column : columns) {
      if (!column.isHidden() && column.isRetyped()) {
        Values row = new Values();
        setType(row, column.copy());
        String text =
            row.get("collation_name") == null ? "" : new Collation(column.copy()).clause();
        types.put(column.copy().name(), StringUtils.strip(row.get("column_type"), "'") + text);
      }
    }
    return new CopyDefinition(columns, types, changed, computed)::from;
  }

  @Override
  public boolean labelsAsTyped() {
    return mariaDb;
  }

  /** An unsigned BIGINT and a literal would make a DECIMAL. */
  @Override
  public String typed(String expression, FieldType type) {
    return type.jdbcType() == Types.BIGINT && type.unsigned()
        ? "CAST(" + expression + " AS UNSIGNED)"
        : expression;
  }

  /** Plain ASCII needs no character set. */
  @Override
  public String literal(String text) throws NoSqlForm {
    return super.literal(text).replaceFirst("^\\(_utf8mb4('.*')\\)$", "$1");
  }

  /** The catalog's collation may ignore letter case, which can tell two tables apart. */
  @Override
  public String isAmong(String text, Collection<String> values) throws NoSqlForm {
    return super.isAmong("CAST(" + text + " AS BINARY)", values);
  }
}

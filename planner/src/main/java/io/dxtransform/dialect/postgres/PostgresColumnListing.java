package io.dxtransform.dialect.postgres;

import io.dxtransform.catalog.Name;
import io.dxtransform.dialect.ColumnChange;
import io.dxtransform.dialect.ColumnListing;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.Types;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Lists columns as PostgreSQL would after ALTER TABLE: a hidden column counts as dropped, and the
 * others keep the numbers by which indexes, constraints and comments refer to them.
 *
 * <p>Each name in this SQL has its schema, since the guard does not look at it.
 */
final class PostgresColumnListing extends ColumnListing {
  private static final Pattern MODIFIER = Pattern.compile("\\((\\d+)(?:, ?(\\d+))?\\)");

  private enum SystemTable {
    ATTRIBUTES,
    DEFAULTS,
    COLUMNS,
    PRIVILEGES
  }

  private final Dialect dialect;
  private final SystemTable table;

  private PostgresColumnListing(Dialect dialect, SystemTable table) {
    super(dialect);
    this.dialect = dialect;
    this.table = table;
  }

  static @Nullable ColumnListing of(Dialect dialect, Name name) {
    switch (name.toString()) {
      case "pg_catalog.pg_attribute":
        return new PostgresColumnListing(dialect, SystemTable.ATTRIBUTES);
      case "pg_catalog.pg_attrdef":
        return new PostgresColumnListing(dialect, SystemTable.DEFAULTS);
      case "information_schema.columns":
        return new PostgresColumnListing(dialect, SystemTable.COLUMNS);
      case "information_schema.column_privileges":
      case "information_schema.role_column_grants":
        return new PostgresColumnListing(dialect, SystemTable.PRIVILEGES);
      default:
        return null;
    }
  }

  @Override
  public String joins() {
    switch (table) {
      case ATTRIBUTES:
        return joinTable(ROW + ".attrelid");
      case DEFAULTS:
        return joinTable(ROW + ".adrelid")
            + " LEFT JOIN pg_catalog.pg_attribute dx_column ON "
            + equal("dx_column.attrelid", ROW + ".adrelid")
            + " AND "
            + equal("dx_column.attnum", ROW + ".adnum");
      default:
        return "";
    }
  }

  private String joinTable(String oid) {
    return " LEFT JOIN pg_catalog.pg_class dx_table ON "
        + equal("dx_table.oid", oid)
        + " LEFT JOIN pg_catalog.pg_namespace dx_schema ON "
        + equal("dx_schema.oid", "dx_table.relnamespace");
  }

  @Override
  public List<String> names() {
    String column = table == SystemTable.DEFAULTS ? "dx_column.attname" : ROW + ".attname";
    return joins().isEmpty()
        ? super.names()
        : Arrays.asList("dx_schema.nspname", "dx_table.relname", column);
  }

  @Override
  public @Nullable Values row(ColumnChange column) {
    if (table == SystemTable.ATTRIBUTES) {
      return column.isHidden() ? dropped() : attribute(column);
    } else if (column.isHidden()) {
      return null;
    } else if (table == SystemTable.COLUMNS) {
      return standardColumn(column);
    } else if (table == SystemTable.DEFAULTS) {
      return column.isRetyped() ? null : new Values();
    }
    return column.isAdded()
        ? new Values().set("column_name", literal(column.copy().name()))
        : new Values();
  }

  /** pg_dump fails on a gap in the numbers, so the row stays, as that of a dropped column does. */
  private Values dropped() {
    String name = call("concat", "'........pg.dropped.'", ROW + ".attnum", "'........'");
    return withoutDefault()
        .set("attname", name + "::pg_catalog.name")
        .set("atttypid", "'0'")
        .set("attisdropped", true)
        .set("attnotnull", false)
        .set("attacl|attoptions", NULL);
  }

  private static Values withoutDefault() {
    return new Values()
        .set("atthasdef|atthasmissing", false)
        .set("attidentity|attgenerated", "''")
        .set("attmissingval", NULL);
  }

  private Values attribute(ColumnChange column) {
    Values row = column.isRetyped() ? withoutDefault() : new Values();
    FieldType type = column.copy().type();
    if (column.isRetyped()) {
      row.set("atttypid", oid(type))
          .set("atttypmod", modifier(type))
          .set("attndims", type.jdbcType() == Types.ARRAY ? "'1'" : "'0'")
          .set("attcompression", "''");
      for (String trait : new String[] {"len", "byval", "align", "storage", "collation"}) {
        if (!(trait.equals("collation") && keepsCollation(column))) {
          String where = equal("oid", oid(type));
          row.set(
              "att" + trait,
              "(SELECT typ" + trait + " FROM pg_catalog.pg_type WHERE " + where + ")");
        }
      }
    }
    if (column.isAdded()) {
      row.set("attname", literal(column.copy().name()))
          .set("attnum", number(column, equal("dx_table.oid", ROW + ".attrelid")))
          .set("attacl|attoptions|attfdwoptions", NULL);
    }
    return row.set("attnotnull", !column.isNullable());
  }

  private Values standardColumn(ColumnChange column) {
    Values row = new Values().set("is_nullable", column.isNullable() ? "'YES'" : "'NO'");
    FieldType type = column.copy().type();
    if (column.isRetyped()) {
      String typed = "(" + oid(type) + ", " + modifier(type) + ")";
      String name = call("format_type", oid(type), NULL) + "::pg_catalog.varchar";
      row.set("column_default|generation_expression|(interval|domain|identity)_.*", NULL)
          .set("is_identity|identity_cycle", "'NO'")
          .set("is_generated", "'NEVER'")
          .set("data_type", type.jdbcType() == Types.ARRAY ? "'ARRAY'" : name)
          .set("udt_schema", "'pg_catalog'")
          .set("udt_name", literal(dialect.typeName(type)))
          .set("character_maximum_length", "information_schema._pg_char_max_length" + typed)
          .set("character_octet_length", "information_schema._pg_char_octet_length" + typed);
      for (String size :
          new String[] {
            "numeric_precision", "numeric_precision_radix", "numeric_scale", "datetime_precision"
          }) {
        row.set(size, "information_schema._pg_" + size + typed);
      }
      if (!keepsCollation(column)) {
        row.set("collation_.*", NULL);
      }
    }
    if (column.isAdded()) {
      String number =
          number(
              column,
              equal("dx_table.relname", ROW + ".table_name::pg_catalog.name")
                  + " AND "
                  + equal("dx_schema.nspname", ROW + ".table_schema::pg_catalog.name"));
      row.set("column_name", literal(column.copy().name()))
          .set("ordinal_position", number)
          .set("dtd_identifier", number + "::pg_catalog.varchar");
    }
    return row;
  }

  private static boolean keepsCollation(ColumnChange column) {
    FieldType type = column.copy().type();
    return column.copy().collation() != null
        && (type.kind() == Kind.STRING || type.jdbcType() == Types.ARRAY);
  }

  /** An added column comes after all that its table has ever had. */
  private String number(ColumnChange added, String isItsTable) {
    return "(SELECT dx_table.relnatts OPERATOR(pg_catalog.+) "
        + added.addedNumber()
        + " FROM pg_catalog.pg_class dx_table JOIN pg_catalog.pg_namespace dx_schema ON "
        + equal("dx_schema.oid", "dx_table.relnamespace")
        + (" WHERE " + isItsTable + ")::pg_catalog.int2");
  }

  private String oid(FieldType type) {
    return "'pg_catalog." + dialect.typeName(type) + "'::pg_catalog.regtype::pg_catalog.oid";
  }

  private static int modifier(FieldType type) {
    Matcher size = MODIFIER.matcher(PostgresTypes.spelling(type));
    if (!size.find()) {
      return -1;
    }
    int first = Integer.parseInt(size.group(1));
    return PostgresTypes.HEADER
        + (size.group(2) == null ? first : (first << 16) + Integer.parseInt(size.group(2)));
  }

  @Override
  public String literal(String text) {
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  @Override
  public String call(String function, String... arguments) {
    return "pg_catalog." + super.call(function, arguments);
  }

  @Override
  public String equal(String left, String right) {
    return left + " OPERATOR(pg_catalog.=) " + right;
  }

  @Override
  public String isAmong(String text, Collection<String> values) {
    String array =
        values.stream()
            .map(value -> '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
            .collect(Collectors.joining(",", "{", "}"));
    return equal(text, "ANY ( " + literal(array) + "::pg_catalog.text[])");
  }
}

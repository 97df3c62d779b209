package io.dxtransform.dialect.h2;

import io.dxtransform.catalog.Name;
import io.dxtransform.dialect.ColumnChange;
import io.dxtransform.dialect.ColumnListing;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.step.sql.NoSqlForm;
import io.dxtransform.table.FieldType;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/** The rows of H2's INFORMATION_SCHEMA.COLUMNS. */
final class H2ColumnListing extends ColumnListing {
  private static final int LONGEST_VALUE = 1_000_000_000;
  private static final int MOST_DIGITS = 100_000;
  private static final int MOST_ELEMENTS = 65_536;

  private final Dialect dialect;

  private H2ColumnListing(Dialect dialect) {
    super(dialect);
    this.dialect = dialect;
  }

  static @Nullable ColumnListing of(Dialect dialect, Name table) {
    if (table.toString().equalsIgnoreCase("INFORMATION_SCHEMA.COLUMN_PRIVILEGES")) {
      return new ColumnListing(dialect);
    }
    return table.toString().equalsIgnoreCase("INFORMATION_SCHEMA.COLUMNS")
        ? new H2ColumnListing(dialect)
        : null;
  }

  @Override
  public String positionColumn() {
    return "ordinal_position";
  }

  @Override
  public @Nullable Values row(ColumnChange column) throws NoSqlForm {
    if (column.isHidden()) {
      return null;
    }
    Values row = new Values().set("is_nullable", column.isNullable() ? "'YES'" : "'NO'");
    if (column.isRetyped()) {
      row.set("(character|collation|numeric|datetime|interval|domain|identity)_.*", NULL)
          .set("(declared|geometry|generation|maximum)_.*|column_(default|on_update)", NULL)
          .set("is_identity", "'NO'")
          .set("is_generated", "'NEVER'");
      setType(row, column.copy().type());
    }
    if (column.isAdded()) {
      row.set("column_name", literal(column.copy().name()))
          .set("remarks|dtd_identifier", NULL)
          .set("is_visible", true)
          .set("default_on_null", false);
    }
    return row;
  }

  private void setType(Values row, FieldType type) throws NoSqlForm {
    boolean unlimited = type.precision() == FieldType.UNLIMITED;
    row.set("data_type", literal(dialect.typeName(type)));
    switch (type.kind()) {
      case STRING:
        row.set("(character_set|collation)_catalog", ROW + ".table_catalog")
            .set("(character_set|collation)_schema", literal(dialect.fold("PUBLIC")))
            .set("character_set_name", "'Unicode'")
            .set("collation_name", "'OFF'")
            .set("character_.*_length", unlimited ? LONGEST_VALUE : type.precision());
        break;
      case BYTES:
        row.set("character_.*_length", LONGEST_VALUE);
        break;
      case LONG:
        digits(row, type.jdbcType() == Types.BIGINT ? 64 : 32, 2, 0);
        break;
      case DOUBLE:
        if (type.isFloating()) {
          digits(row, 53, 2, NULL);
        } else {
          digits(row, unlimited ? MOST_DIGITS : type.precision(), 10, type.scale());
        }
        break;
      case DATE:
      case TIME:
      case DATETIME:
        row.set("datetime_precision", type.scale());
        break;
      default:
        if (type.jdbcType() == Types.ARRAY) {
          row.set("data_type", "'ARRAY'").set("maximum_cardinality", MOST_ELEMENTS);
        }
    }
  }

  private static void digits(Values row, int precision, int radix, Object scale) {
    row.set("numeric_precision", precision)
        .set("numeric_precision_radix", radix)
        .set("numeric_scale", scale);
  }
}

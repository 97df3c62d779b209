package io.dxtransform.dialect.h2;

import io.dxtransform.dialect.Catalog;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.SessionCommands;
import io.dxtransform.dialect.Settings;
import io.dxtransform.dialect.Trait;
import io.dxtransform.dialect.ValueCodec;
import io.dxtransform.table.FieldType;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.EnumSet;
import java.util.Locale;

/** H2, version 2. */
public final class H2Dialect extends Dialect {

  private final ValueCodec values = new H2Values();
  private final Catalog catalog = new H2Catalog(this);
  private final Rewriting rewriting = new H2Rewriting(this);
  private final boolean upper;
  private final boolean lower;
  private final boolean caseBlind;
  private final Settings settings;

  public H2Dialect(Connection connection) throws SQLException {
    super(
        connection,
        EnumSet.of(
            Trait.NESTED_COMMENTS,
            Trait.SLASH_COMMENTS,
            Trait.DOLLAR_AND_UNICODE_QUOTES,
            Trait.BACKTICKS,
            Trait.RESERVED_OFFSET,
            Trait.MINUS,
            Trait.UNSCOPED_CTES,
            Trait.PRINTED_LABELS,
            Trait.DOMAINS,
            Trait.SEARCH_PATH,
            Trait.LIMIT));
    DatabaseMetaData meta = connection.getMetaData();
    upper = meta.storesUpperCaseIdentifiers();
    lower = meta.storesLowerCaseIdentifiers();
    caseBlind = !meta.supportsMixedCaseQuotedIdentifiers();
    settings = new H2Settings(queries);
  }

  @Override
  public ValueCodec values() {
    return values;
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public Settings settings() {
    return settings;
  }

  @Override
  public SessionCommands sessionCommands() {
    return new H2SessionCommands();
  }

  @Override
  public Rewriting rewriting() {
    return rewriting;
  }

  @Override
  public String fold(String word) {
    return upper
        ? word.toUpperCase(Locale.ENGLISH)
        : lower ? word.toLowerCase(Locale.ENGLISH) : word;
  }

  @Override
  public String columnKey(String name) {
    return caseBlind ? name.toUpperCase(Locale.ENGLISH) : name;
  }

  @Override
  public boolean isSystemColumn(String name) {
    return name.equalsIgnoreCase("_ROWID_");
  }

  @Override
  public String typeName(FieldType type) {
    switch (type.jdbcType()) {
      case Types.VARCHAR:
        return "CHARACTER VARYING";
      case Types.ARRAY:
        return String.valueOf(type.sourceName());
      case Types.DOUBLE:
        return "DOUBLE PRECISION";
      case Types.VARBINARY:
        return "BINARY VARYING";
      default:
        return super.typeName(type);
    }
  }

  /** H2 computes a whole result before it returns the first row. */
  @Override
  public boolean stopsEarly() {
    return false;
  }
}

package io.dxtransform.dialect.h2;

import io.dxtransform.dialect.Catalog;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.Settings;
import io.dxtransform.dialect.Trait;
import io.dxtransform.dialect.ValueCodec;
import io.dxtransform.table.FieldType;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** H2, version 2. */
public final class H2Dialect extends Dialect implements Settings {
  private static final Pattern SESSION_SETTING =
      Pattern.compile(
          "@.*|schema|schema_search_path|search_path|catalog|time|autocommit|session|transaction"
              + "|query_timeout|lock_timeout|lazy_query_execution|statement_timeout");

  private final ValueCodec values = new H2Values();
  private final Catalog catalog = new H2Catalog(this);
  private final Rewriting rewriting = new H2Rewriting(this);
  private final boolean upper;
  private final boolean lower;
  private final boolean caseBlind;
  private final boolean brackets;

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
            Trait.LIMIT));
    DatabaseMetaData meta = connection.getMetaData();
    upper = meta.storesUpperCaseIdentifiers();
    lower = meta.storesLowerCaseIdentifiers();
    caseBlind = !meta.supportsMixedCaseQuotedIdentifiers();
    brackets =
        queries
            .text(
                "SELECT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'MODE'")
            .equalsIgnoreCase("MSSQLServer");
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
    return this;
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

  /** H2 has no read-only session. */
  @Override
  public void makeReadOnly() {}

  @Override
  public @Nullable String unreadable(String sql) {
    return brackets && sql.indexOf('[') >= 0 ? "square brackets quote names in this mode" : null;
  }

  @Override
  public @Nullable String forbids(List<String> words) {
    boolean harmless =
        words.get(0).matches("show|use")
            || (words.get(0).equals("set")
                && words.size() > 1
                && SESSION_SETTING.matcher(words.get(1)).matches());
    return harmless ? null : "it changes the whole database, or how it reads SQL text";
  }
}

package io.dxtransform.dialect.h2;

import io.dxtransform.catalog.Name;
import io.dxtransform.dialect.ColumnListing;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.HarmlessBuiltIns;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.SessionSettings;
import io.dxtransform.dialect.Trait;
import io.dxtransform.table.FieldType;
import java.sql.Types;
import java.util.EnumSet;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The SQL of H2, version 2. */
public final class H2Dialect extends Dialect {
  static final HarmlessBuiltIns BUILT_INS =
      new HarmlessBuiltIns(H2Dialect.class, name -> name.toUpperCase(Locale.ROOT));

  private final Rewriting rewriting;
  private final UnaryOperator<String> folding;
  private final boolean ignoresCase;

  /**
   * Both depend on the database's settings.
   *
   * @param folding gives the name that an unquoted word stands for
   * @param ignoresCase whether quoted names ignore letter case too
   */
  public H2Dialect(SessionSettings settings, UnaryOperator<String> folding, boolean ignoresCase) {
    super(
        settings,
        new H2SessionCommands(),
        EnumSet.of(
            Trait.NESTED_COMMENTS,
            Trait.SLASH_COMMENTS,
            Trait.DOLLAR_AND_UNICODE_QUOTES,
            Trait.BACKTICKS,
            Trait.UNSCOPED_CTES,
            Trait.DOTS_INTO_VALUES,
            Trait.FROM_AFTER_NTH_VALUE,
            Trait.LIMIT,
            Trait.UUID_CASTS,
            Trait.LIMIT_WITH_COMMA,
            Trait.IMPLICIT_DUAL,
            Trait.PRINTED_LABELS,
            Trait.CONSTANT_GROUP_KEYS,
            Trait.DOMAINS,
            Trait.SEARCH_PATH,
            Trait.SHARED_TEMPORARY_TABLES),
        "OFFSET MINUS QUALIFY TOP");
    this.folding = folding;
    this.ignoresCase = ignoresCase;
    rewriting = new H2Rewriting(this);
  }

  @Override
  public Rewriting rewriting() {
    return rewriting;
  }

  @Override
  public @Nullable ColumnListing columnListing(Name table) {
    return H2ColumnListing.of(this, table);
  }

  @Override
  public String fold(String word) {
    return folding.apply(word);
  }

  @Override
  public String columnKey(String name) {
    return ignoresCase ? name.toUpperCase(Locale.ENGLISH) : name;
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
}

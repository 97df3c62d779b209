package io.dxtransform.dialect.generic;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.SessionSettings;
import io.dxtransform.dialect.Trait;
import java.util.EnumSet;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A source of which we know only what JDBC tells. Names ignore letter case. */
public final class GenericDialect extends Dialect {
  private final String quote;

  /** The quote is the one for names, or empty if the database has none. */
  public GenericDialect(SessionSettings settings, String quote) {
    super(
        settings,
        (command, allowWrites) -> "the driver does not know this database's session commands",
        EnumSet.of(
            Trait.STANDARD_TOKENS_ONLY,
            Trait.EXECUTABLE_COMMENTS,
            Trait.UNSCOPED_CTES,
            Trait.LIMIT_WITH_COMMA),
        "");
    this.quote = quote;
  }

  @Override
  public @Nullable Rewriting rewriting() {
    return null;
  }

  @Override
  public String columnKey(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  @Override
  public boolean isSystemColumn(String name) {
    return false;
  }

  @Override
  public String quote(String name) {
    return quote.isEmpty() ? name : quote + name.replace(quote, quote + quote) + quote;
  }
}

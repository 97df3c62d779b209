package io.dxtransform.dialect.generic;

import io.dxtransform.dialect.Catalog;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.SessionCommands;
import io.dxtransform.dialect.Settings;
import io.dxtransform.dialect.Trait;
import io.dxtransform.dialect.ValueCodec;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A source of which we know only what JDBC tells. Names ignore letter case. */
public final class GenericDialect extends Dialect implements Settings {
  private final ValueCodec values = new GenericValues();
  private final Catalog catalog = new GenericCatalog(this);
  private final String quote;

  public GenericDialect(Connection connection) throws SQLException {
    super(connection, EnumSet.of(Trait.STANDARD_TOKENS_ONLY, Trait.UNSCOPED_CTES));
    quote = connection.getMetaData().getIdentifierQuoteString().trim();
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
  public SessionCommands sessionCommands() {
    return (command, allowWrites) -> "the driver does not know this database's session commands";
  }

  @Override
  public @Nullable Rewriting rewriting() {
    return null;
  }

  @Override
  public String fold(String word) {
    return word;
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

  @Override
  public void makeReadOnly() {
    try {
      connection.setReadOnly(true);
    } catch (SQLException e) {
      // JDBC makes this a hint, which some drivers take only in their URL.
      Logger.getLogger("io.dxtransform").log(Level.FINE, "The session stays writable", e);
    }
  }

  @Override
  public String currentSchema() throws SQLException {
    return Objects.toString(connection.getSchema(), "");
  }
}

package io.dxtransform.lexer;

import io.dxtransform.dialect.Catalog;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.SessionCommands;
import io.dxtransform.dialect.Settings;
import io.dxtransform.dialect.ValueCodec;
import io.dxtransform.dialect.postgres.PostgresDialect;
import java.util.Locale;

/** PostgreSQL's lexical rules, without a database. */
public final class OfflinePostgres extends Dialect implements Settings {
  public OfflinePostgres() {
    super((java.sql.Connection) null, PostgresDialect.TRAITS);
  }

  @Override
  public Settings settings() {
    return this;
  }

  @Override
  public String fold(String word) {
    return word.toLowerCase(Locale.ROOT);
  }

  @Override
  public boolean isSystemColumn(String name) {
    return false;
  }

  @Override
  public String currentSchema() {
    return "public";
  }

  @Override
  public void makeReadOnly() {}

  @Override
  public Catalog catalog() {
    return null;
  }

  @Override
  public SessionCommands sessionCommands() {
    return null;
  }

  @Override
  public ValueCodec values() {
    return null;
  }

  @Override
  public Rewriting rewriting() {
    return null;
  }
}

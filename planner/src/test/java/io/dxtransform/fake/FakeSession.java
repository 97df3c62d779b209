package io.dxtransform.fake;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.postgres.PostgresDialect;
import io.dxtransform.dialect.postgres.PostgresSession;
import java.util.Arrays;
import java.util.List;
import java.util.TimeZone;

/** A PostgreSQL session with the default settings, and no server. */
public final class FakeSession implements PostgresSession {
  private final TimeZone zone;

  private FakeSession(TimeZone zone) {
    this.zone = zone;
  }

  public static Dialect dialect() {
    return dialect(TimeZone.getTimeZone("UTC"));
  }

  public static Dialect dialect(TimeZone zone) {
    return new PostgresDialect(new FakeSession(zone));
  }

  @Override
  public String currentSchema() {
    return "public";
  }

  @Override
  public TimeZone zone() {
    return zone;
  }

  @Override
  public String encoding() {
    return "UTF8";
  }

  @Override
  public int longestCharacter() {
    return 4;
  }

  @Override
  public List<String> settingNames() {
    return Arrays.asList("search_path", "timezone", "role", "debug_print_plan");
  }
}

package io.dxtransform.fake;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.SessionSettings;
import io.dxtransform.dialect.h2.H2Dialect;
import java.util.Locale;
import java.util.TimeZone;

/** An H2 session with the default settings, and no database. */
public record FakeH2Session(TimeZone zone) implements SessionSettings {
  public static Dialect dialect(TimeZone zone) {
    return new H2Dialect(new FakeH2Session(zone), word -> word.toUpperCase(Locale.ROOT), false);
  }

  @Override
  public String currentSchema() {
    return "PUBLIC";
  }
}

package io.dxtransform.jdbc;

import io.dxtransform.error.SqlState;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Date;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Copies what a client binds. A value reaches the source only at execution, and perhaps several
 * times, when the client may have changed it and a stream would be used up.
 */
final class ParameterValues {
  private static final int CHUNK = 8192;

  private ParameterValues() {}

  static @Nullable Object kept(@Nullable Object value) throws SQLException {
    if (value instanceof Date) {
      return ((Date) value).clone();
    } else if (value instanceof Calendar) {
      return ((Calendar) value).clone();
    } else if (value instanceof byte[]) {
      return ((byte[]) value).clone();
    } else if (value instanceof InputStream) {
      return bytes((InputStream) value);
    }
    return value instanceof Reader ? text((Reader) value) : value;
  }

  /** The content of a LOB, which is what Calcite can compare. */
  static @Nullable Object plain(@Nullable Object value) throws SQLException {
    if (value instanceof Clob) {
      return text(((Clob) value).getCharacterStream());
    }
    return value instanceof Blob ? bytes(((Blob) value).getBinaryStream()) : value;
  }

  /** The source's type that an array or one of pgjdbc's PGobjects names, or null. */
  static @Nullable String typeName(@Nullable Object value) throws SQLException {
    if (value instanceof java.sql.Array) {
      return ((java.sql.Array) value).getBaseTypeName();
    }
    for (Class<?> type = value == null ? null : value.getClass();
        type != null;
        type = type.getSuperclass()) {
      if (type.getName().equals("org.postgresql.util.PGobject")) {
        try {
          return (String) type.getMethod("getType").invoke(value);
        } catch (ReflectiveOperationException e) {
          throw SqlState.BAD_ARGUMENT.error("The parameter's type cannot be read.", e);
        }
      }
    }
    return null;
  }

  /** A date, time or timestamp as the calendar's clock shows it. */
  static @Nullable Object in(@Nullable Calendar calendar, @Nullable Date value)
      throws SQLException {
    if (calendar == null || value == null) {
      return kept(value);
    }
    Instant instant =
        value instanceof Timestamp ? value.toInstant() : Instant.ofEpochMilli(value.getTime());
    ZonedDateTime shown = instant.atZone(calendar.getTimeZone().toZoneId());
    if (value instanceof Timestamp) {
      return shown;
    }
    return value instanceof Time ? shown.toLocalTime() : shown.toLocalDate();
  }

  static @Nullable InputStream stream(byte @Nullable [] bytes) {
    return bytes == null ? null : new ByteArrayInputStream(bytes);
  }

  /** Reads to the end, or up to the length if one is given. */
  static byte @Nullable [] bytes(@Nullable InputStream in, long... length) throws SQLException {
    if (in == null) {
      return null;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    byte[] chunk = new byte[CHUNK];
    copy(most -> in.read(chunk, 0, most), count -> bytes.write(chunk, 0, count), length);
    return bytes.toByteArray();
  }

  static @Nullable String ascii(@Nullable InputStream in, long... length) throws SQLException {
    return in == null ? null : text(new InputStreamReader(in, StandardCharsets.US_ASCII), length);
  }

  static @Nullable String text(@Nullable Reader in, long... length) throws SQLException {
    if (in == null) {
      return null;
    }
    StringBuilder text = new StringBuilder();
    char[] chunk = new char[CHUNK];
    copy(most -> in.read(chunk, 0, most), count -> text.append(chunk, 0, count), length);
    return text.toString();
  }

  private interface Input {
    int read(int most) throws IOException;
  }

  private static void copy(Input input, IntConsumer output, long... length) throws SQLException {
    try {
      for (long left = length.length == 0 || length[0] < 0 ? Long.MAX_VALUE : length[0];
          left > 0; ) {
        int count = input.read((int) Math.min(left, CHUNK));
        if (count < 0) {
          return;
        }
        output.accept(count);
        left -= count;
      }
    } catch (IOException e) {
      throw SqlState.BAD_ARGUMENT.error("The parameter's stream cannot be read: " + e, e);
    }
  }
}

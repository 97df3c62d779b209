package io.dxtransform.itests.surface;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import io.dxtransform.itests.fixture.Rows;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Date;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each getter gives what the bare driver gives on the transformed copy. */
class GettersTest {
  private static final String FAILS = "fails";

  private static final List<Class<?>> CLASSES =
      List.of(
          String.class,
          Boolean.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigDecimal.class,
          BigInteger.class,
          byte[].class,
          java.sql.Date.class,
          Time.class,
          Timestamp.class,
          Date.class,
          LocalDate.class,
          LocalTime.class,
          LocalDateTime.class,
          OffsetDateTime.class,
          Instant.class);

  private static final List<Method> GETTERS =
      Calls.methodsOf(ResultSet.class).stream()
          .filter(method -> method.getName().startsWith("get") && method.getParameterCount() > 0)
          .toList();

  /** The reads that JDBC recommends for each column. Drivers differ over the other conversions. */
  private static final String USUAL =
      String.join(
          "|",
          "(name|phone|digits|dated) (N?String|N?CharacterStream|N?Clob|as String) .*",
          "(id|age|big|tiny|pay) (Float|Double|BigDecimal|String|as BigDecimal) \\d",
          "(id|age|big|tiny) (Short|Int|Long) .*",
          "(id|age|tiny) as (Integer|Long) .*|big as Long .*|score (Float|Double|as Double) .*",
          "vip (Boolean|Int|as Boolean) .*|data (Bytes|BinaryStream|as byte..) .*",
          "born (Date|Timestamp|as LocalDate|as Date|String)( Calendar)? \\d",
          "(seen|exact) (Timestamp|as LocalDateTime|as Timestamp)( Calendar)? \\d",
          "clock (Time|as LocalTime|as Time|String)( Calendar)? \\d");

  @ParameterizedTest
  @MethodSource(Engine.WITH_DIALECT)
  void everyGetterAgreesWithTheCopy(Engine engine) throws Exception {
    List<String> differences = new ArrayList<>();
    try (Database raw = Accounts.raw(engine);
        Database copy = Accounts.copy(engine);
        Connection bare = copy.connect()) {
      for (Route route : Route.values()) {
        for (String scripts : List.of("", Accounts.SCRIPTS)) {
          String columns = scripts.isEmpty() ? Accounts.BUILT_IN_COLUMNS : "*";
          String sql = "select " + columns + " from {accounts} order by id";
          Map<String, String> expected = readAll(bare, Route.STREAM.sql(sql), false);
          try (Connection masked = route.open(raw, Accounts.RULES.formatted(scripts))) {
            assertThat(Rows.of(masked, "explain " + route.sql(sql))).contains(route.planned());
            // Only the stream route has cells of another kind for scrolling.
            for (boolean scrolls : route == Route.STREAM ? List.of(false, true) : List.of(false)) {
              Map<String, String> actual = readAll(masked, route.sql(sql), scrolls);
              assertThat(actual.size()).isEqualTo(expected.size());
              expected.forEach(
                  (read, wanted) -> {
                    if (!agrees(route, read, wanted, actual.get(read))) {
                      differences.add(
                          "%s%s %s: %s, not %s"
                              .formatted(
                                  route,
                                  scrolls ? " scrolling" : "",
                                  read,
                                  actual.get(read),
                                  wanted));
                    }
                  });
            }
          }
        }
      }
    }
    assertThat(differences.stream().distinct().collect(Collectors.joining("\n"))).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(Route.class)
  void aCalendarDoesNotMoveAnInstant(Route route) throws Exception {
    String rules =
        """
        "tables": {"t": {"transformer": [{"name": "dx_groovy", "parameter": {"code":
          "record.setColumn('b', record.getColumn('a')); return record"}}]}}
        """;
    Instant instant = Instant.parse("2020-02-29T13:14:15.123456Z");
    try (Database db = Engine.POSTGRES.create()) {
      db.execute("create table t as select 1 id, timestamptz '%s' a, now() b".formatted(instant));
      try (Connection masked = route.open(db, rules);
          ResultSet result =
              masked.createStatement().executeQuery(route.sql("select a, b from {t}"))) {
        assertThat(result.next()).isTrue();
        Calendar elsewhere = Calendar.getInstance(TimeZone.getTimeZone("Asia/Kathmandu"));
        for (int column = 1; column <= 2; column++) {
          assertThat(result.getTimestamp(column, elsewhere).toInstant()).isEqualTo(instant);
          assertThat(result.getObject(column, OffsetDateTime.class).toInstant()).isEqualTo(instant);
        }
      }
    }
  }

  /** An unusual conversion may be refused, but not differ. Calcite has one way for all sources. */
  private static boolean agrees(Route route, String read, String expected, String actual) {
    boolean usual = read.matches(USUAL);
    if (expected.equals(FAILS) || (route == Route.CALCITE && !usual)) {
      return true;
    }
    boolean required = usual || read.matches("\\w+ (String|Object) \\d");
    return actual.equals(expected) || (actual.equals(FAILS) && !required);
  }

  /** Maps "column getter row" to the outcome, which must be the same by index and by label. */
  private static Map<String, String> readAll(Connection connection, String sql, boolean scrolls)
      throws SQLException, IOException {
    Map<String, String> reads = new LinkedHashMap<>();
    int type = scrolls ? ResultSet.TYPE_SCROLL_INSENSITIVE : ResultSet.TYPE_FORWARD_ONLY;
    boolean ours = connection.getClass().getName().startsWith("io.dxtransform");
    try (PreparedStatement statement =
            connection.prepareStatement(sql, type, ResultSet.CONCUR_READ_ONLY);
        ResultSet result = statement.executeQuery()) {
      for (int row = 1; result.next(); row++) {
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          String label = result.getMetaData().getColumnLabel(column).toLowerCase(Locale.ROOT);
          for (Method getter : GETTERS) {
            boolean byIndex = getter.getParameterTypes()[0] == int.class;
            if (byIndex || ours) {
              for (var read : read(result, getter, byIndex ? column : label).entrySet()) {
                String key = label + " " + read.getKey() + " " + row;
                assertThat(reads.computeIfAbsent(key, any -> read.getValue()))
                    .as(key)
                    .isEqualTo(read.getValue());
              }
            }
          }
        }
      }
    }
    return reads;
  }

  private static Map<String, String> read(ResultSet result, Method getter, Object column)
      throws SQLException, IOException {
    Map<String, String> reads = new LinkedHashMap<>();
    Class<?>[] types = getter.getParameterTypes();
    if (types.length == 2 && types[1] == Class.class) {
      for (Class<?> type : CLASSES) {
        String name = type == Date.class ? "UtilDate" : type.getSimpleName();
        Object value = Calls.call(getter, result, column, type);
        // Any subclass will do for a java.util.Date.
        boolean instant = type == Date.class && value instanceof Date;
        reads.put("as " + name, outcome(result, instant ? ((Date) value).getTime() : value));
      }
    } else {
      String more =
          Arrays.stream(types)
              .skip(1)
              .map(type -> " " + type.getSimpleName())
              .collect(Collectors.joining());
      reads.put(
          getter.getName().substring(3) + more,
          outcome(result, Calls.call(getter, result, column)));
    }
    return reads;
  }

  private static String outcome(ResultSet result, Object value) throws SQLException, IOException {
    if (value instanceof Throwable) {
      return FAILS;
    }
    String wasNull = result.wasNull() ? " wasNull" : "";
    try {
      return text(value) + wasNull;
    } catch (SQLException e) {
      return FAILS;
    }
  }

  private static String text(Object value) throws SQLException, IOException {
    if (value instanceof Clob clob) {
      return text(clob.getCharacterStream());
    } else if (value instanceof Blob blob) {
      return text(blob.getBinaryStream());
    } else if (value instanceof Reader reader) {
      return Calls.drain(reader);
    } else if (value instanceof InputStream stream) {
      return text(stream.readAllBytes());
    } else if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    } else if (value instanceof java.sql.Array || value instanceof java.sql.SQLXML) {
      // Some drivers give one for any cell, even NULL, and fail only when it is read.
      return "null";
    } else if (value instanceof Date date) {
      return (date instanceof Time ? "Time" : date.getClass().getName())
          + " "
          + date
          + " "
          + date.getTime();
    }
    return value == null ? "null" : value.getClass().getSimpleName() + " " + value;
  }
}

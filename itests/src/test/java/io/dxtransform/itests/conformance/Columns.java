package io.dxtransform.itests.conformance;

import static io.dxtransform.itests.conformance.Family.BOOLEAN;
import static io.dxtransform.itests.conformance.Family.BYTES;
import static io.dxtransform.itests.conformance.Family.DATE;
import static io.dxtransform.itests.conformance.Family.DECIMAL;
import static io.dxtransform.itests.conformance.Family.FLOAT;
import static io.dxtransform.itests.conformance.Family.INTEGER;
import static io.dxtransform.itests.conformance.Family.JSON;
import static io.dxtransform.itests.conformance.Family.OTHER;
import static io.dxtransform.itests.conformance.Family.TEXT;
import static io.dxtransform.itests.conformance.Family.TIME;
import static io.dxtransform.itests.conformance.Family.TIMESTAMP;

import io.dxtransform.itests.fixture.Engine;
import java.util.List;
import java.util.stream.Stream;

/** The types that generated tables draw on, each with its awkward values. */
final class Columns {
  private static final String[] WORDS = {
    "",
    " ",
    "a",
    "A",
    "a ",
    "Ann",
    "ann",
    "ANN  ",
    " lead",
    "张三丰",
    "欧阳修文",
    "😀x😀y",
    "a😀",
    "😁",
    "ｚ",
    "13812345678",
    "6222021234567890123",
    "ann@example.org",
    "@",
    "a@B@c",
    "it's",
    "a\\b",
    "\"q\",{r}",
    "é",
    "e",
    "ß",
    "null",
    "NULL",
    "two\nlines",
    "tab\t",
    "12",
    "100%_"
  };
  private static final String[] CODES = {"", "a", "A", "ab", "ab ", "中文", "abcdef", "12"};
  private static final String[] DAYS = {
    "2024-02-29", "2024-01-01", "1969-12-31", "1999-12-31", "1000-01-01", "9999-12-31"
  };
  private static final String[] MOMENTS = {
    "2024-02-29 12:34:56.789012",
    "2024-02-29 12:34:56.789",
    "2024-01-01 00:00:00",
    "1969-12-31 23:59:59.999999",
    "1999-12-31 23:59:59.5"
  };
  private static final String[] SECONDS = {
    "2024-02-29 12:34:56", "2024-01-01 00:00:00", "1999-12-31 23:59:59"
  };
  private static final String[] UUIDS = {
    "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11",
    "00000000-0000-0000-0000-000000000000",
    "ffffffff-9c0b-4ef8-bb6d-6bb9bd380a11"
  };
  private static final String[] DOCUMENTS = {
    "{\"a\": 1}", "[1, \"张\", null]", "\"x\\\\y\"", "null", "1.5", "{}"
  };
  private static final String[] BLOBS = {"", "00", "6162", "616200", "ff80", "e5bca0", "5c22"};

  private Columns() {}

  /** What the types of {@link #of} need in a new database. */
  static String[] preparation(Engine engine) {
    return engine != Engine.POSTGRES
        ? new String[0]
        : new String[] {
          "create type mood as enum ('sad', 'ok', 'Happy', '好')",
          "create domain amount as numeric(8, 1)",
          "create collation blind (provider = icu, locale = 'und-u-ks-level1', deterministic = false)"
        };
  }

  static List<Column> of(Engine engine) {
    List<Column> own =
        engine == Engine.POSTGRES ? postgres() : engine == Engine.H2 ? h2() : mySql();
    return Stream.concat(standard().stream(), own.stream()).toList();
  }

  private static List<Column> standard() {
    return List.of(
        new Column("c_varchar", "varchar(24)", TEXT, WORDS),
        new Column("c_name", "varchar(40)", TEXT, WORDS),
        new Column("c_text", "text", TEXT, WORDS),
        new Column("c_char", "char(6)", TEXT, CODES),
        new Column("c_small", "smallint", INTEGER, "0", "1", "-1", "12", "32767", "-32768"),
        new Column("c_int", "integer", INTEGER, "0", "1", "-7", "12", "2147483647", "-2147483648"),
        new Column(
            "c_big",
            "bigint",
            INTEGER,
            "0",
            "12",
            "-15",
            "13812345678",
            "9007199254740993",
            "9223372036854775807",
            "-9223372036854775808"),
        new Column(
            "c_money",
            "numeric(12, 2)",
            DECIMAL,
            "0.00",
            "0.05",
            "-0.50",
            "12.00",
            "1234.56",
            "9999999999.99",
            "-9999999999.99"),
        new Column(
            "c_fine",
            "numeric(30, 12)",
            DECIMAL,
            "0",
            "0.000000000001",
            "-12.5",
            "123456789012345678.123456789012"),
        new Column(
            "c_double",
            "double precision",
            FLOAT,
            "0",
            "0.1",
            "-12",
            "1e-7",
            "1.2345678901234567e30",
            "12345678.9"),
        new Column("c_date", "date", DATE, DAYS),
        new Column("c_time", "time(6)", TIME, "00:00:00", "12:34:56.789012", "23:59:59.5"),
        new Column("c_json", "json", JSON, DOCUMENTS));
  }

  private static List<Column> postgres() {
    return List.of(
        new Column("c_bytewise", "varchar(24)", TEXT, WORDS).collated("\"C\""),
        new Column("c_blind", "varchar(24)", TEXT, WORDS).collated("blind"),
        new Column(
            "c_numeric",
            "numeric",
            DECIMAL,
            "0",
            "1.50",
            "1.5",
            "-12",
            "NaN",
            "Infinity",
            "0.00000001"),
        new Column("c_domain", "amount", DECIMAL, "0", "1.5", "-12"),
        new Column("c_real", "real", FLOAT, "0", "0.1", "-12", "NaN", "-Infinity", "3.4e38"),
        new Column("c_bool", "boolean", BOOLEAN, "true", "false"),
        new Column("c_stamp", "timestamp", TIMESTAMP, MOMENTS),
        new Column("c_second", "timestamp(0)", TIMESTAMP, SECONDS),
        new Column("c_zoned", "timestamptz", TIMESTAMP, MOMENTS),
        new Column(
            "c_endless",
            "date",
            DATE,
            "2024-02-29",
            "infinity",
            "-infinity",
            "0044-03-15 BC",
            "1582-10-10"),
        new Column("c_bytes", "bytea", BYTES, BLOBS),
        new Column("c_uuid", "uuid", OTHER, UUIDS),
        new Column("c_jsonb", "jsonb", JSON, DOCUMENTS),
        new Column("c_array", "integer[]", OTHER, "{}", "{1,2}", "{NULL,3}", "{{1},{2}}"),
        new Column("c_texts", "text[]", OTHER, "{}", "{a,\"b c\"}", "{\"\\\\\",张}"),
        new Column("c_span", "interval", OTHER, "1 day", "02:03:04.5", "-1 mons"),
        new Column("c_enum", "mood", OTHER, "sad", "ok", "Happy", "好"));
  }

  private static List<Column> h2() {
    return List.of(
        new Column("c_blind", "varchar_ignorecase(24)", TEXT, WORDS),
        new Column("c_clob", "clob", TEXT, WORDS),
        new Column("c_tiny", "tinyint", INTEGER, "0", "1", "127", "-128"),
        new Column("c_decfloat", "decfloat", DECIMAL, "0", "1.5", "-12", "100", "0.00000001"),
        new Column("c_real", "real", FLOAT, "0", "0.1", "-12", "NaN", "3.4e38"),
        new Column("c_bool", "boolean", BOOLEAN, "true", "false"),
        new Column("c_stamp", "timestamp", TIMESTAMP, MOMENTS),
        new Column("c_second", "timestamp(0)", TIMESTAMP, SECONDS),
        new Column(
            "c_zoned",
            "timestamp with time zone",
            TIMESTAMP,
            "2024-02-29 12:34:56.789012+08",
            "1999-12-31 23:59:59-05"),
        new Column("c_bytes", "varbinary(8)", BYTES, BLOBS),
        new Column("c_blob", "blob", BYTES, BLOBS),
        new Column("c_uuid", "uuid", OTHER, UUIDS),
        new Column("c_array", "integer array", OTHER, "[]", "[1, 2]", "[null, 3]"),
        new Column("c_enum", "enum('sad', 'ok', 'Happy', '好')", OTHER, "sad", "ok", "Happy", "好"));
  }

  private static List<Column> mySql() {
    return List.of(
        new Column("c_bytewise", "varchar(24)", TEXT, WORDS).collated("utf8mb4_bin"),
        new Column("c_blind", "varchar(24)", TEXT, WORDS).collated("utf8mb4_unicode_ci"),
        new Column("c_general", "varchar(24)", TEXT, WORDS).collated("utf8mb4_general_ci"),
        new Column("c_tiny", "tinyint", INTEGER, "0", "1", "127", "-128"),
        new Column("c_flag", "tinyint(1)", INTEGER, "0", "1"),
        new Column("c_count", "int unsigned", INTEGER, "0", "12", "4294967295"),
        new Column(
            "c_huge",
            "bigint unsigned",
            INTEGER,
            "0",
            "12",
            "9223372036854775808",
            "18446744073709551615"),
        new Column("c_year", "year", INTEGER, "1901", "2024", "2155"),
        new Column("c_real", "float", FLOAT, "0", "0.1", "-12", "3.4e38"),
        new Column("c_bool", "bit(1)", BOOLEAN, "true", "false"),
        new Column("c_bits", "bit(16)", BYTES, "0000", "0001", "6162", "ff80"),
        new Column("c_zero", "date", DATE, "2024-02-29", "2024-01-01", "1999-12-31", "0000-00-00"),
        new Column("c_stamp", "datetime(6)", TIMESTAMP, MOMENTS),
        new Column(
            "c_second",
            "datetime",
            TIMESTAMP,
            "2024-02-29 12:34:56",
            "1999-12-31 23:59:59",
            "0000-00-00 00:00:00"),
        new Column(
            "c_zoned",
            "timestamp(3) null",
            TIMESTAMP,
            "2024-02-29 12:34:56.789",
            "1999-12-31 23:59:59"),
        new Column("c_bytes", "varbinary(8)", BYTES, BLOBS),
        new Column("c_fixed", "binary(3)", BYTES, BLOBS),
        new Column("c_blob", "blob", BYTES, BLOBS),
        new Column("c_set", "set('x', 'b', 'a')", OTHER, "", "x", "x,a", "b"),
        new Column("c_enum", "enum('sad', 'ok', 'Happy', '好')", OTHER, "sad", "ok", "Happy", "好"));
  }
}

package io.dxtransform.dialect.postgres;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.StepInput;
import io.dxtransform.error.SqlState;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.SQLException;
import java.sql.Types;
import java.util.EnumSet;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Fetches a value as the text that the usual settings give it. Where the session has others, the
 * expression sets the usual ones, prints the value, and puts the session's back. In short:
 *
 * <pre>{@code
 * CASE WHEN current_setting('IntervalStyle') = 'postgres' THEN concat(span)
 * ELSE (SELECT (ARRAY[set_config('IntervalStyle', 'postgres', true), concat(span),
 *                     set_config('IntervalStyle', own, true)])[2]
 *       FROM (SELECT span, current_setting('IntervalStyle') AS own OFFSET 0) dx_old) END
 * }</pre>
 *
 * <p>It asks for each row, since a client can run SET between two fetches of one result. DateStyle
 * is not among the settings, as pgjdbc closes a connection whose style is not ISO.
 */
final class PinnedText implements StepInput {
  private static final String OWN_CURRENCY = "dxtransform: lc_monetary is not the server's";

  /**
   * A session cannot learn the server's lc_monetary once it has one of its own. The cast fails with
   * the reason in its message, and the subquery runs once, before any row is read.
   */
  private static final String SERVERS_CURRENCY =
      "(SELECT CAST(CASE WHEN source OPERATOR(pg_catalog.=) ANY ('{default,environment variable,"
          + "configuration file,command line,global,database}') THEN 'true' ELSE '"
          + OWN_CURRENCY.replace("'", "''")
          + "' END AS boolean) FROM pg_catalog.pg_settings"
          + " WHERE name OPERATOR(pg_catalog.=) 'lc_monetary')";

  /** A type's name without its schema and modifiers, and the brackets of an array. */
  private static final Pattern NAME =
      Pattern.compile("(?:.*\\.)?([a-z_\\d ]+?)(?:\\(.*\\)([a-z ]*))?(\\[])?");

  private static final Pattern SAME_UNDER_ANY_SETTING =
      Pattern.compile(
          "uuid|jsonb?|jsonpath|xml|inet|cidr|macaddr8?|bit( varying)?|tsvector|tsquery|oid|pg_lsn"
              + "|text|name|character( varying)?|bpchar|boolean|smallint|integer|bigint|numeric"
              + "|date|time with(out)? time zone|timestamp without time zone"
              + "|(int4|int8|num|date|ts)(multi)?range|citext|hstore|ltree");

  private enum Setting {
    INTERVAL("IntervalStyle", "interval.*"),
    FLOAT("extra_float_digits", "real|double precision|point|line|lseg|box|path|polygon|circle"),
    BYTES("bytea_output", "bytea"),
    ZONE("TimeZone", "timestamp with time zone|tstz(multi)?range"),
    MONEY("lc_monetary", "money"),
    PATH("search_path", "reg(class|type|proc|procedure|oper|operator|config|dictionary|collation)"),
    QUOTES("quote_all_identifiers", PATH.types.pattern() + "|regrole|regnamespace");

    final String key;

    @SuppressWarnings("ImmutableEnumChecker") // A Pattern never changes.
    final Pattern types;

    Setting(String key, String types) {
      this.key = key;
      this.types = Pattern.compile(types);
    }

    String current() {
      return "pg_catalog.current_setting('" + key + "')";
    }

    String set(String value) {
      return "pg_catalog.set_config('" + key + "', " + value + ", true)";
    }

    String isUsual(String value, String zone) {
      return this == FLOAT
          ? "pg_catalog.int4gt(CAST(" + value + " AS integer), 0)"
          : "pg_catalog.texteq(" + value + ", " + usual(zone) + ")";
    }

    String usual(String zone) {
      switch (this) {
        case INTERVAL:
          return "'postgres'";
        case FLOAT:
          return "'1'";
        case BYTES:
          return "'hex'";
        case ZONE:
          return "'" + zone + "'";
        case MONEY:
          // Unlike the current value, this one stays when the client runs SET.
          return "(SELECT reset_val FROM pg_catalog.pg_settings"
              + " WHERE name OPERATOR(pg_catalog.=) 'lc_monetary')";
        case PATH:
          return "'\"$user\", public'";
        default:
          return "'off'";
      }
    }
  }

  private final String zone;
  private final Set<Setting> settings;

  private PinnedText(String zone, Set<Setting> settings) {
    this.zone = zone;
    this.settings = settings;
  }

  /** Null if no setting changes what a step sees of the type. */
  static @Nullable StepInput of(FieldType type, TimeZone stepsZone) {
    String zone = nameOf(stepsZone);
    if (type.isFloating()) {
      return new PinnedText(zone, EnumSet.of(Setting.FLOAT));
    } else if (type.kind() != Kind.OTHER || type.jdbcType() == Types.VARCHAR) {
      // pgjdbc reads bytes and times in any style and zone, and an enum has one text.
      return null;
    }
    Matcher parts = NAME.matcher(PostgresTypes.spelling(type));
    String name = parts.matches() ? parts.group(1) + StringUtils.defaultString(parts.group(2)) : "";
    if (SAME_UNDER_ANY_SETTING.matcher(name).matches()) {
      // Once pgjdbc turns to binary transfer, its text for an array lacks the bounds.
      return type.jdbcType() == Types.ARRAY
          ? new PinnedText(zone, EnumSet.noneOf(Setting.class))
          : null;
    }
    Set<Setting> settings = EnumSet.allOf(Setting.class);
    settings.removeIf(setting -> !setting.types.matcher(name).matches());
    // A type of the user's, such as a composite, may hold any other.
    return new PinnedText(
        zone, settings.isEmpty() ? EnumSet.range(Setting.INTERVAL, Setting.MONEY) : settings);
  }

  /** Text with all the digits of any floats in a value, or null if the type can hold none. */
  static @Nullable String withAllDigits(Dialect dialect, String column, FieldType type) {
    PinnedText text = (PinnedText) dialect.stepInput(type);
    return text == null || !text.settings.contains(Setting.FLOAT)
        ? null
        : new PinnedText(text.zone, EnumSet.of(Setting.FLOAT)).select(column);
  }

  /** A zone as pgjdbc names it to the server. PostgreSQL reads GMT+8 as west of Greenwich. */
  private static String nameOf(TimeZone zone) {
    String id = zone.getID().replace("'", "");
    return id.startsWith("GMT") ? StringUtils.replaceChars(id, "+-", "-+") : id;
  }

  /** Unlike a cast to text, concat always calls the type's output function. */
  @Override
  public String select(String column) {
    StringJoiner usual = new StringJoiner(" AND ").setEmptyValue("TRUE");
    StringBuilder saved = new StringBuilder();
    StringBuilder before = new StringBuilder();
    StringBuilder after = new StringBuilder();
    for (Setting setting : settings) {
      String old = "dx_old." + setting.key;
      String ifUnusual = "CASE WHEN NOT " + setting.isUsual(old, zone) + " THEN ";
      usual.add(setting.isUsual(setting.current(), zone));
      saved.append(", " + setting.current() + " AS " + setting.key);
      before.append(ifUnusual + setting.set(setting.usual(zone)) + " END, ");
      after.append(", " + ifUnusual + setting.set(old) + " END");
    }
    return String.format(
        "CASE WHEN pg_catalog.int4eq(pg_catalog.num_nulls(%1$s), 1) THEN NULL"
            + " WHEN %2$s THEN pg_catalog.concat(%1$s)"
            + " ELSE (SELECT (ARRAY[%3$spg_catalog.concat(dx_old.v)%4$s])[%5$s]"
            + " FROM (SELECT %1$s AS v%6$s OFFSET 0) dx_old) END",
        column, usual, before, after, settings.size() + 1, saved);
  }

  @Override
  public @Nullable String precondition() {
    return settings.contains(Setting.MONEY) ? SERVERS_CURRENCY : null;
  }

  static SQLException explain(SQLException failure) {
    return String.valueOf(failure.getMessage()).contains(OWN_CURRENCY)
        ? SqlState.refusal(
            "to read the table",
            "a step reads a type that can hold money, and the session has an lc_monetary of its own",
            "Leave that setting to the server or the database")
        : failure;
  }
}

package io.dxtransform.itests.conformance;

import io.dxtransform.itests.fixture.Engine;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/**
 * A column of a test's table.
 *
 * @param collation a COLLATE clause, or empty
 * @param samples values as text, with bytes in hex
 */
record Column(String name, String type, Family family, String collation, List<String> samples) {
  Column(String name, String type, Family family, String... samples) {
    this(name, type, family, "", List.of(samples));
  }

  /** What a text step makes of an array. */
  static Column textArray(String name, boolean h2) {
    return h2
        ? new Column(name, "varchar array", Family.OTHER, "[]", "[null, 3]")
        : new Column(name, "text[]", Family.OTHER, "{}", "{a,NULL}");
  }

  boolean isArray() {
    return type.endsWith("[]") || type.endsWith(" array");
  }

  Column collated(String collation) {
    return new Column(name, type, family, " collate " + collation, samples);
  }

  String definition() {
    return name + " " + type + collation;
  }

  /** The cell in the form that {@link #samples} have. */
  String read(ResultSet row, int position) throws SQLException {
    if (family == Family.BYTES) {
      byte[] bytes = row.getBytes(position);
      return bytes == null ? null : HexFormat.of().formatHex(bytes);
    } else if (family == Family.BOOLEAN) {
      boolean truth = row.getBoolean(position);
      return row.wasNull() ? null : String.valueOf(truth);
    }
    if (type.equals("varchar array") && row.getArray(position) != null) {
      // H2's text does not show where an element ends, so this is the array as SQL writes it.
      return Arrays.stream((Object[]) row.getArray(position).getArray())
          .map(item -> item == null ? "null" : "'" + item.toString().replace("'", "''") + "'")
          .collect(Collectors.joining(", ", "[", "]"));
    }
    String text = row.getString(position);
    // Connector/J makes a date of a year.
    return text != null && type.equals("year") ? text.substring(0, 4) : text;
  }

  String literal(Engine engine, String value) {
    if (value == null) {
      return "null";
    } else if (family == Family.BYTES) {
      return (engine == Engine.POSTGRES ? "'\\x" : "X'") + value + "'";
    } else if (family == Family.BOOLEAN || (family.isExactNumber() && value.matches("[-.\\d]+"))) {
      return value;
    } else if (type.endsWith(" array")) {
      return "array" + value;
    }
    String text = engine.isMySqlFamily() ? value.replace("\\", "\\\\") : value;
    String prefix = engine == Engine.H2 && family == Family.JSON ? "json '" : "'";
    return prefix + text.replace("'", "''") + "'";
  }
}

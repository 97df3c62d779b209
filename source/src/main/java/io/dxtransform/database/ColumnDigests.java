package io.dxtransform.database;

import io.dxtransform.catalog.Name;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;

/** Versions for thousands of relations in two queries, on a source that keeps none of its own. */
public final class ColumnDigests {
  /** Past this many names, reading their whole schemas is no slower. */
  private static final int MOST_NAMED = 500;

  private ColumnDigests() {}

  /**
   * Digests what information_schema says of each relation's columns, and of a view's query.
   *
   * @param details the columns of COLUMNS that tell a type, beyond those that every source has
   */
  public static Map<Name, String> read(Queries queries, List<Name> names, String details)
      throws SQLException {
    Map<Name, String> versions = new HashMap<>();
    if (names.isEmpty()) {
      return versions;
    }
    List<String> arguments = new ArrayList<>();
    names.stream().map(Name::schema).distinct().forEach(arguments::add);
    String where = " WHERE TABLE_SCHEMA IN " + placeholders(arguments.size());
    if (names.size() <= MOST_NAMED) {
      names.forEach(name -> arguments.add(name.name()));
      where += " AND TABLE_NAME IN " + placeholders(names.size());
    }
    Map<Name, List<String>> lines = new HashMap<>();
    names.forEach(name -> lines.put(name, new ArrayList<>()));
    String columns =
        "CONCAT_WS(' ', ORDINAL_POSITION, COLUMN_NAME, IS_NULLABLE, CHARACTER_MAXIMUM_LENGTH,"
            + " NUMERIC_PRECISION, NUMERIC_SCALE, DATETIME_PRECISION, GENERATION_EXPRESSION, "
            + (details + ") FROM INFORMATION_SCHEMA.COLUMNS");
    for (String read : new String[] {columns, "VIEW_DEFINITION FROM INFORMATION_SCHEMA.VIEWS"}) {
      queries.list(
          "SELECT TABLE_SCHEMA, TABLE_NAME, " + read + where,
          row -> {
            List<String> ofRelation = lines.get(Queries.name(row));
            return ofRelation != null && ofRelation.add(String.valueOf(row.getString(3)));
          },
          arguments.toArray());
    }
    lines.forEach(
        (name, ofRelation) -> {
          Collections.sort(ofRelation);
          versions.put(name, DigestUtils.sha256Hex(String.join("\0", ofRelation)));
        });
    return versions;
  }

  private static String placeholders(int count) {
    return "(" + String.join(", ", Collections.nCopies(count, "?")) + ")";
  }
}

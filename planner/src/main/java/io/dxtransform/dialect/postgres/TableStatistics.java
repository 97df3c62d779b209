package io.dxtransform.dialect.postgres;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.table.Field;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Metabase lists tables by a join with {@code pg_stat_user_tables}. Its counters tell of hidden
 * rows, so the query gets what they read after {@code pg_stat_reset()}, in place of a refusal.
 *
 * <pre>
 * FROM pg_stat_user_tables
 * FROM (SELECT relid, schemaname, relname, 0::bigint AS seq_scan, ..., NULL::timestamptz AS last_vacuum
 *       FROM pg_catalog.pg_stat_user_tables) pg_stat_user_tables
 * </pre>
 */
final class TableStatistics {
  private TableStatistics() {}

  /** Null for any other relation. The columns vary between releases. */
  static @Nullable String zeroed(Relation view, Dialect dialect) {
    if (!view.name().equals(new Name("pg_catalog", "pg_stat_user_tables"))) {
      return null;
    }
    StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM " + dialect.quote(view.name()));
    for (Field field : view.table().fields()) {
      String name = dialect.quote(field.name());
      String zero = field.name().startsWith("last_") ? "NULL" : "0";
      select.add(
          field.name().matches("relid|schemaname|relname")
              ? name
              : zero + "::" + PostgresTypes.spelling(field.type()) + " AS " + name);
    }
    return select.toString();
  }
}

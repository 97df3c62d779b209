package io.dxtransform.rules;

import java.sql.SQLException;
import java.util.Collection;

/** One entry of {@code tables}. */
public interface TableRule {
  /** The key as the file spells it. */
  String key();

  /**
   * Whether the key names a table.
   *
   * @param schemas the table's schema, and the name of each source that stands for that schema
   */
  boolean matches(Collection<String> schemas, String table);

  boolean optional();

  /** The connect error for a key that matches none of these {@code schema.table} names. */
  SQLException matchesNone(Collection<String> tables);
}

package io.dxtransform.rules;

import java.sql.SQLException;
import java.util.Collection;
import java.util.Set;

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

  /**
   * Whether the connect may go on, given the keys that match a table and that this one matches
   * none.
   */
  boolean mayBeAbsent(Set<String> matchedKeys);

  /** The connect error for a key that matches none of these {@code schema.table} names. */
  SQLException matchesNone(Collection<String> tables);
}

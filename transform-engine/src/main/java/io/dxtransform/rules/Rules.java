package io.dxtransform.rules;

import io.dxtransform.chain.Chain;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.table.Table;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A rules file with its expressions evaluated for one connection. Immutable. */
public interface Rules {
  /** The entries in file order. */
  List<TableRule> tables();

  /**
   * Binds entries to a table, and checks their columns and arguments against it.
   *
   * @param entries in file order, each with the table whose name it matched. That is an ancestor
   *     for a partition or an inheriting table: indexes count in it, and carry over by name.
   */
  Chain bind(Table table, Map<TableRule, Table> entries) throws SQLException;

  /**
   * Binds a table again after it has changed. It is refused if an index now finds another column,
   * since the one that the index used to mask would show in clear.
   *
   * @param earlier the last chain that was bound to this table
   */
  Chain rebind(Chain earlier, Table table, Map<TableRule, Table> entries) throws SQLException;

  /** Opens a connection's account. A given path overrides that of {@code dirtyLog}. */
  RowAccounting openLedger(@Nullable Path dirtyLog) throws SQLException;

  /** Whether {@code allow} lists this relation or routine. */
  boolean allows(String schema, String name);

  boolean allowWrites();

  long maxMemory();

  boolean hasErrorLimit();

  /** Whether the error limit is a percentage, for which kept rows must be counted too. */
  boolean limitsPercentage();

  /** Whether {@code dirtyLog.sweep} is on. */
  boolean sweeps();

  /** Whether {@code dirtyLog.warn} is on. */
  boolean warns();

  /** Whether {@code speed} caps rows or bytes. */
  boolean capsSpeed();
}

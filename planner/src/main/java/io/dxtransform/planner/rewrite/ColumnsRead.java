package io.dxtransform.planner.rewrite;

import io.dxtransform.catalog.Name;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.FromItem;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The columns that a statement reads, for the audit log. In doubt, a column counts as read. */
public final class ColumnsRead {
  private ColumnsRead() {}

  /**
   * By table, in the order of their names. A relation that the statement only reaches through a
   * view or a routine has the one column "*".
   */
  public static Map<String, Set<String>> of(PlanningContext planning, Set<Name> reached) {
    Map<String, Set<String>> tables = new TreeMap<>();
    RequiredColumns required = new RequiredColumns(planning);
    for (FromItem item : planning.outline().items()) {
      SourceTable table = item.table();
      if (table != null) {
        Set<String> columns =
            tables.computeIfAbsent(table.name().toString(), name -> new LinkedHashSet<>());
        BitSet read = item.block().writes() ? table.visible() : required.read(item);
        read.stream().forEach(field -> columns.add(table.fields().get(field).name()));
      }
    }
    for (Name name : reached) {
      tables.computeIfAbsent(name.toString(), key -> new LinkedHashSet<>()).add("*");
    }
    return tables;
  }
}

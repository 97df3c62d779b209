package io.dxtransform.calcite.model;

import com.google.common.collect.Maps;
import io.dxtransform.calcite.Federation;
import io.dxtransform.calcite.Federation.Query;
import io.dxtransform.calcite.plan.UncheckedSqlException;
import io.dxtransform.table.Field;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.ProjectableFilterableTable;
import org.apache.calcite.schema.impl.AbstractSchema;
import org.apache.calcite.schema.impl.AbstractTable;
import org.jspecify.annotations.Nullable;

/** One source, as Calcite's own planner sees it. */
final class SourceSchema extends AbstractSchema {
  private final Federation federation;
  private final String name;

  SourceSchema(Federation federation, String name) {
    this.federation = federation;
    this.name = name;
  }

  boolean isOf(Federation other) {
    return federation == other;
  }

  @Override
  protected Map<String, org.apache.calcite.schema.Table> getTableMap() {
    return Maps.asMap(UncheckedSqlException.call(() -> federation.tables(name)), MaskedTable::new);
  }

  private static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private final class MaskedTable extends AbstractTable implements ProjectableFilterableTable {
    private final String from;

    MaskedTable(String table) {
      this.from = " FROM " + quote(name) + "." + quote(table);
    }

    private Query query(String items) {
      return PlannerHook.audited(federation, () -> federation.prepare("SELECT " + items + from));
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory factory) {
      PlannerHook.recordUse(federation);
      return CalciteTypes.row(query("*").columns(), factory);
    }

    /** Called only when Calcite's runtime runs the statement. It applies the filters itself. */
    @Override
    @SuppressWarnings("NullAway") // It does not see the annotations on Calcite's type arguments.
    public Enumerable<@Nullable Object[]> scan(
        DataContext root, List<RexNode> filters, int @Nullable [] projects) {
      Query query = query("*");
      if (projects != null) {
        List<Field> all = query.columns();
        StringJoiner items = new StringJoiner(", ").setEmptyValue("1");
        Arrays.stream(projects).forEach(column -> items.add(quote(all.get(column).name())));
        query = query(items.toString());
      }
      RelDataType row = CalciteTypes.row(query.columns(), root.getTypeFactory());
      return new QueryEnumerable(federation, query, row, root, true);
    }
  }
}

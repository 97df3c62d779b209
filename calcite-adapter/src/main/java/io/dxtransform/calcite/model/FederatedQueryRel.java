package io.dxtransform.calcite.model;

import io.dxtransform.calcite.Federation;
import io.dxtransform.calcite.Federation.Query;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRelImplementor;
import org.apache.calcite.adapter.enumerable.JavaRowFormat;
import org.apache.calcite.adapter.enumerable.PhysTypeImpl;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.tree.Blocks;
import org.apache.calcite.linq4j.tree.Expression;
import org.apache.calcite.linq4j.tree.Expressions;
import org.apache.calcite.linq4j.tree.Types;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.runtime.Enumerables;

/** The one node of a model's plan for a statement that our operators run. */
final class FederatedQueryRel extends AbstractRelNode implements EnumerableRel {
  private final Federation federation;
  private final Query query;

  FederatedQueryRel(RelNode replaced, Federation federation, Query query) {
    super(replaced.getCluster(), replaced.getCluster().traitSetOf(EnumerableConvention.INSTANCE));
    this.federation = federation;
    this.query = query;
    // Past the select list come the keys that only ORDER BY needs.
    List<RelDataTypeField> selected =
        replaced.getRowType().getFieldList().subList(0, query.columns().size());
    this.rowType = getCluster().getTypeFactory().createStructType(selected);
  }

  @Override
  public Result implement(EnumerableRelImplementor implementor, Prefer preferred) {
    RelDataType row = getRowType();
    Function<DataContext, Enumerable<?>> rows =
        root -> {
          QueryEnumerable all = new QueryEnumerable(federation, query, row, root, false);
          return row.getFieldCount() == 1 ? Enumerables.slice0(all) : all;
        };
    Expression call =
        Expressions.call(
            implementor.stash(rows, Function.class),
            Types.lookupMethod(Function.class, "apply", Object.class),
            implementor.getRootExpression());
    return implementor.result(
        PhysTypeImpl.of(implementor.getTypeFactory(), row, JavaRowFormat.ARRAY),
        Blocks.toFunctionBlock(Expressions.convert_(call, Enumerable.class)));
  }
}

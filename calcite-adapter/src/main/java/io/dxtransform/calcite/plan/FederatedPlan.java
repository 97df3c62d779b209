package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.run.Operator;
import io.dxtransform.calcite.run.Operators;
import io.dxtransform.calcite.run.QueryContext;
import io.dxtransform.calcite.run.RowStream;
import io.dxtransform.calcite.run.ScanHints;
import io.dxtransform.calcite.value.ClientValues;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** A query that is ready to run. It is immutable, so statements share it. */
public final class FederatedPlan {
  private final Operator operator;
  private final Map<String, Set<String>> columnsRead;
  private final List<Field> columns = new ArrayList<>();
  private final List<ClientValues.Exporter> exporters = new ArrayList<>();
  private final List<FieldType> parameters = new ArrayList<>();
  private final List<String> lines = new ArrayList<>();

  FederatedPlan(RelRoot root, ColumnLabels labels) throws SQLException {
    BitSet needed = new BitSet();
    root.fields.leftList().forEach(needed::set);
    RelPlanner planner = new RelPlanner(root.rel);
    columnsRead = Collections.unmodifiableMap(planner.columnsRead);
    PlanNode node = planner.plan(root.rel, InputRequirements.of(needed));
    int[] slots = root.fields.leftList().stream().mapToInt(node::slot).toArray();
    operator = Operators.project(node.operator(), ExprCompiler.slots(slots), slots);
    lines.add("route: calcite");
    lines.addAll(node.lines());
    for (int i = 0; i < slots.length; i++) {
      int field = root.fields.leftList().get(i);
      Domain domain = DomainTypes.domain(root.rel, field);
      Field origin = origin(root.rel, field);
      String label = labels.label(root.validatedRowType.getFieldNames().get(i), origin);
      exporters.add(ClientValues.exporter(domain));
      columns.add(
          origin == null
              ? new Field(label, ClientValues.typeOf(domain), true)
              : new Field(label, origin.type(), origin.nullable()));
    }
    TreeSummary.of(root.rel).parameters().forEach(this::addParameter);
  }

  private void addParameter(RexDynamicParam parameter) {
    while (parameters.size() <= parameter.getIndex()) {
      parameters.add(ClientValues.typeOf(Domain.UNKNOWN));
    }
    parameters.set(parameter.getIndex(), ClientValues.typeOf(DomainTypes.domain(parameter)));
  }

  /** The stored column that a field is a plain copy of, or null. */
  private static @Nullable Field origin(RelNode rel, int field) {
    if (rel instanceof TableScan) {
      return DatasetTable.of(rel).fields().get(field);
    } else if (rel instanceof Filter || rel instanceof Sort) {
      return origin(rel.getInput(0), field);
    } else if (rel instanceof Project) {
      RexNode value = ((Project) rel).getProjects().get(field);
      return value instanceof RexInputRef
          ? origin(rel.getInput(0), ((RexInputRef) value).getIndex())
          : null;
    } else if (rel instanceof Aggregate && field < ((Aggregate) rel).getGroupCount()) {
      Aggregate grouping = (Aggregate) rel;
      Field key = origin(grouping.getInput(), grouping.getGroupSet().nth(field));
      return nullableIf(!Aggregate.isSimple(grouping), key);
    } else if (rel instanceof BiRel) {
      JoinRelType type = rel instanceof Join ? ((Join) rel).getJoinType() : JoinRelType.LEFT;
      int left = rel.getInput(0).getRowType().getFieldCount();
      return field < left
          ? nullableIf(type.generatesNullsOnLeft(), origin(rel.getInput(0), field))
          : nullableIf(type.generatesNullsOnRight(), origin(rel.getInput(1), field - left));
    }
    return null;
  }

  private static @Nullable Field nullableIf(boolean nullable, @Nullable Field field) {
    return field != null && nullable ? new Field(field.name(), field.type(), true) : field;
  }

  public List<Field> columns() {
    return Collections.unmodifiableList(columns);
  }

  public List<FieldType> parameters() {
    return Collections.unmodifiableList(parameters);
  }

  public Map<String, Set<String>> columnsRead() {
    return columnsRead;
  }

  public List<String> explain() {
    return Collections.unmodifiableList(lines);
  }

  /** Rows of the values that {@code getObject} returns. */
  public RowStream open(QueryContext context) throws SQLException {
    RowStream rows = operator.open(context, ScanHints.ALL);
    RowStream exported =
        () -> {
          @Nullable Object[] row = rows.next();
          for (int i = 0; row != null && i < row.length; i++) {
            Object value = row[i];
            row[i] = value == null ? null : exporters.get(i).export(value);
          }
          return row;
        };
    return exported.closing(rows);
  }
}

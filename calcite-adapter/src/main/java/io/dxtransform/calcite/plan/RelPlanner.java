package io.dxtransform.calcite.plan;

import com.google.common.collect.Ordering;
import io.dxtransform.calcite.read.Dataset;
import io.dxtransform.calcite.read.ScanOperator;
import io.dxtransform.calcite.run.Constant;
import io.dxtransform.calcite.run.CorrelatedLookup;
import io.dxtransform.calcite.run.Expr;
import io.dxtransform.calcite.run.Operator;
import io.dxtransform.calcite.run.Operators;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Turns Calcite's tree into operators, and pushes each filter down as far as it can go. */
final class RelPlanner {
  private final CorrelationScope outerRows = new CorrelationScope();

  /** Table sizes cost a query each, and matter only with a join or a subquery. */
  private final boolean needsSizes;

  /** Whether the subtree being planned runs once for each row of an outer query. */
  private boolean repeated;

  /** The columns that the scans planned so far fetch, by table. */
  final Map<String, Set<String>> columnsRead = new TreeMap<>();

  RelPlanner(RelNode root) {
    TreeSummary references = TreeSummary.of(root);
    this.needsSizes = references.joins() || references.hasSubquery();
  }

  CorrelationScope outerRows() {
    return outerRows;
  }

  PlanNode subquery(RelNode rel, InputRequirements required, boolean correlated)
      throws SQLException {
    boolean before = repeated;
    repeated = correlated;
    PlanNode node = plan(rel, required);
    repeated = before;
    return node;
  }

  PlanNode plan(RelNode rel, InputRequirements required) throws SQLException {
    if (required.needed().length() > rel.getRowType().getFieldCount()) {
      throw CorrelationScope.misplaced();
    } else if (repeated && !TreeSummary.of(rel).isCorrelated()) {
      return correlatedLookup(rel, required);
    } else if (rel instanceof LogicalTableScan) {
      return scan(rel, required);
    } else if (rel instanceof LogicalFilter) {
      return filter((Filter) rel, required);
    } else if (rel instanceof LogicalProject) {
      return ProjectPlanner.plan((Project) rel, required, this);
    } else if (rel instanceof LogicalJoin) {
      return new JoinPlanner(this).plan((Join) rel, required);
    } else if (rel instanceof LogicalAggregate) {
      return AggregatePlanner.plan((Aggregate) rel, required, this);
    }
    BitSet needed = required.neededWith(required.filters());
    PlanNode node;
    if (rel instanceof LogicalSort) {
      node = sort((Sort) rel, needed);
    } else if (rel instanceof SetOp) {
      return SetOpPlanner.plan((SetOp) rel, required, this);
    } else if (rel instanceof LogicalValues) {
      node = values((LogicalValues) rel);
    } else if (rel instanceof LogicalCorrelate) {
      node = new JoinPlanner(this).lateral((Correlate) rel, needed);
    } else {
      throw SqlState.refusalByCalcite(rel.getRelTypeName().replace("Logical", "the operation "));
    }
    return filtered(node, required.filters());
  }

  PlanNode filtered(PlanNode node, List<RexNode> filters) throws SQLException {
    return filtered(node, filters, new ExprCompiler(this, node));
  }

  private PlanNode filtered(PlanNode node, List<RexNode> filters, ExprCompiler compiler)
      throws SQLException {
    if (filters.isEmpty()) {
      return node;
    }
    Operator kept = Operators.filter(node.operator(), compiler.all(filters));
    return node.then(kept, "filter", compiler.subqueries())
        .withSelectivity(
            filters.stream().mapToDouble(FilterPushdown::selectivity).reduce(1, (a, b) -> a * b));
  }

  /**
   * Plans the uncorrelated part of a correlated subquery. In {@code EXISTS (SELECT 1 FROM o WHERE
   * o.cid = c.id)}, it reads o once and indexes it by cid.
   */
  private PlanNode correlatedLookup(RelNode rel, InputRequirements required) throws SQLException {
    List<RexNode> varying = new ArrayList<>();
    List<RexNode> fixed = new ArrayList<>();
    required.filters().forEach(f -> (TreeSummary.of(f).isCorrelated() ? varying : fixed).add(f));
    PlanNode node = subquery(rel, InputRequirements.of(required.neededWith(varying), fixed), false);
    ExprCompiler compiler = new ExprCompiler(this, node);
    List<Expr> keys = new ArrayList<>();
    List<Expr> outerKeys = new ArrayList<>();
    List<RexNode> rest = new ArrayList<>();
    int pushdownSlot = -1;
    for (RexNode filter : varying) {
      List<RexNode> sides =
          JoinPlanner.equalityOperands(
              filter,
              key -> !TreeSummary.of(key).isCorrelated(),
              value -> InputRequirements.inputs(value).isEmpty());
      if (sides.isEmpty()) {
        rest.add(filter);
      } else {
        Domain domain = ExprCompiler.resolve((RexCall) filter).parameters().get(0);
        if (keys.isEmpty() && domain.isExactNumber() && suitsLookups(rel, sides.get(0))) {
          pushdownSlot = compiler.origin(sides.get(0));
        }
        keys.add(compiler.compile(sides.get(0), domain));
        outerKeys.add(compiler.compile(sides.get(1), domain));
      }
    }
    Operator lookup = new CorrelatedLookup(node.operator(), keys, outerKeys, pushdownSlot);
    return filtered(node.then(lookup, "look up by the outer row", compiler.subqueries()), rest);
  }

  private static boolean suitsLookups(RelNode rel, RexNode key) throws SQLException {
    return rel instanceof LogicalTableScan
        && key instanceof RexInputRef
        && DatasetTable.of(rel).suitsLookups(((RexInputRef) key).getIndex());
  }

  private PlanNode scan(RelNode rel, InputRequirements required) throws SQLException {
    Dataset dataset = DatasetTable.of(rel);
    BitSet wanted = required.neededWith(required.filters());
    Map<Integer, Integer> slots = PlanNode.packed(wanted);
    ExprCompiler compiler =
        new ExprCompiler(
            this, new PlanNode(Operators.values(Collections.emptyList()), slots, slots.size(), ""));
    ScanOperator scan =
        new ScanOperator(
            dataset,
            wanted,
            new FilterPushdown(this, compiler).conditions(required.filters(), false));
    boolean ordered =
        !required.order().isEmpty()
            && required.order().stream().allMatch(key -> dataset.isSortable(key.getFieldIndex()));
    if (ordered) {
      required
          .order()
          .forEach(key -> scan.orderBy(key.getFieldIndex(), descends(key), nullFirst(key)));
    }
    String name = String.join(".", Objects.requireNonNull(rel.getTable()).getQualifiedName());
    Set<String> read = columnsRead.computeIfAbsent(name, table -> new LinkedHashSet<>());
    wanted.stream().forEach(column -> read.add(dataset.fields().get(column).name()));
    PlanNode node = new PlanNode(scan, slots, slots.size(), "scan " + name);
    scan.explain().forEach(line -> node.lines().add("  " + line));
    return filtered(
        node.ordered(ordered).withEstimate(needsSizes ? (double) dataset.size() : 1, 1),
        required.filters());
  }

  private PlanNode filter(Filter filter, InputRequirements required) throws SQLException {
    List<RexNode> moved = new ArrayList<>();
    List<RexNode> staying = new ArrayList<>();
    for (RexNode condition : conjuncts(filter.getCondition())) {
      boolean binds = !TreeSummary.of(condition).fieldsOf(filter.getVariablesSet()).isEmpty();
      (binds ? staying : moved).add(condition);
    }
    moved.addAll(required.filters());
    BitSet needed = required.neededWith(staying);
    needed.or(TreeSummary.of(staying).fieldsOf(filter.getVariablesSet()));
    PlanNode input =
        plan(filter.getInput(), new InputRequirements(needed, moved, required.order()));
    return filtered(input, staying, new ExprCompiler(this, input).binding(filter));
  }

  /** Splits an AND. For {@code (a AND b) OR (a AND c)} it also gives a, which may be a join key. */
  static List<RexNode> conjuncts(RexNode condition) {
    Set<RexNode> parts = new LinkedHashSet<>();
    for (RexNode part : RelOptUtil.conjunctions(condition)) {
      List<RexNode> branches = RelOptUtil.disjunctions(part);
      if (branches.size() > 1) {
        List<RexNode> shared = RelOptUtil.conjunctions(branches.get(0));
        branches.forEach(branch -> shared.retainAll(RelOptUtil.conjunctions(branch)));
        shared.stream().filter(common -> !TreeSummary.of(common).hasSubquery()).forEach(parts::add);
      }
      parts.add(part);
    }
    return new ArrayList<>(parts);
  }

  private PlanNode sort(Sort sort, BitSet needed) throws SQLException {
    List<RelFieldCollation> keys = sort.getCollation().getFieldCollations();
    keys.forEach(key -> needed.set(key.getFieldIndex()));
    List<RelFieldCollation> preferred = sort.fetch == null ? Collections.emptyList() : keys;
    PlanNode node =
        plan(sort.getInput(), new InputRequirements(needed, Collections.emptyList(), preferred));
    if (!keys.isEmpty() && !node.isOrdered()) {
      Operator sorted = Operators.sort(node.operator(), order(keys, sort.getInput(), node));
      node = node.then(sorted, "sort", Collections.emptyList());
    }
    if (sort.offset != null || sort.fetch != null) {
      Operator limited = Operators.limit(node.operator(), count(sort.offset), count(sort.fetch));
      node = node.then(limited, "limit", Collections.emptyList()).withSelectivity(0.001);
    }
    return node.ordered(false);
  }

  private Expr count(@Nullable RexNode bound) throws SQLException {
    return bound == null ? Constant.NULL : new ExprCompiler(this).compile(bound, Domain.BIGINT);
  }

  static Comparator<@Nullable Object[]> order(
      List<RelFieldCollation> keys, RelNode rel, PlanNode node) throws SQLException {
    List<Comparator<@Nullable Object[]>> parts = new ArrayList<>();
    for (RelFieldCollation key : keys) {
      ExprCompiler.requireComparable(DomainTypes.domain(rel, key.getFieldIndex()));
      parts.add(Operators.by(node.slot(key.getFieldIndex()), descends(key), nullFirst(key)));
    }
    return Ordering.compound(parts);
  }

  private static boolean descends(RelFieldCollation key) {
    return key.getDirection().isDescending();
  }

  private static boolean nullFirst(RelFieldCollation key) {
    return key.nullDirection == RelFieldCollation.NullDirection.UNSPECIFIED
        ? descends(key)
        : key.nullDirection == RelFieldCollation.NullDirection.FIRST;
  }

  private PlanNode values(LogicalValues values) throws SQLException {
    List<List<Expr>> tuples = new ArrayList<>();
    for (List<RexLiteral> tuple : values.getTuples()) {
      List<Expr> row = new ArrayList<>();
      for (RexLiteral literal : tuple) {
        row.add(new ExprCompiler(this).compile(literal, DomainTypes.domain(values, row.size())));
      }
      tuples.add(row);
    }
    Map<Integer, Integer> slots = PlanNode.packed(InputRequirements.everyField(values));
    return new PlanNode(Operators.values(tuples), slots, slots.size(), "values")
        .withEstimate(tuples.size(), 1);
  }
}

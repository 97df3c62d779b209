package io.dxtransform.calcite.plan;

import com.google.common.collect.Ordering;
import io.dxtransform.calcite.read.Dataset;
import io.dxtransform.calcite.read.Scan;
import io.dxtransform.calcite.run.Constant;
import io.dxtransform.calcite.run.Expr;
import io.dxtransform.calcite.run.Lookup;
import io.dxtransform.calcite.run.Operator;
import io.dxtransform.calcite.run.Operators;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.calcite.value.QueryError;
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

/** Turns Calcite's tree into operators, and moves each filter as near to its tables as it may. */
final class Relations {
  private final OuterRows outerRows = new OuterRows();

  /** Whether the sizes of tables matter. */
  private final boolean combines;

  /** Whether the part in hand runs once for each row of an outer query. */
  private boolean repeated;

  Relations(RelNode root) {
    Walk walk = Walk.over(root);
    this.combines = walk.joins() || walk.hasSubquery();
  }

  OuterRows outerRows() {
    return outerRows;
  }

  PlanNode subquery(RelNode rel, InputRequirements request, boolean correlated)
      throws SQLException {
    boolean before = repeated;
    repeated = correlated;
    PlanNode node = plan(rel, request);
    repeated = before;
    return node;
  }

  PlanNode plan(RelNode rel, InputRequirements request) throws SQLException {
    if (request.needed().length() > rel.getRowType().getFieldCount()) {
      throw OuterRows.misplaced();
    } else if (repeated && !Walk.over(rel).isCorrelated()) {
      return remembered(rel, request);
    } else if (rel instanceof LogicalTableScan) {
      return scan(rel, request);
    } else if (rel instanceof LogicalFilter) {
      return filter((Filter) rel, request);
    } else if (rel instanceof LogicalProject) {
      return Projections.plan((Project) rel, request, this);
    } else if (rel instanceof LogicalJoin) {
      return new Joins(this).plan((Join) rel, request);
    } else if (rel instanceof LogicalAggregate) {
      return Groupings.plan((Aggregate) rel, request, this);
    }
    BitSet needed = request.neededWith(request.filters());
    PlanNode node;
    if (rel instanceof LogicalSort) {
      node = sort((Sort) rel, needed);
    } else if (rel instanceof SetOp) {
      return SetOperations.plan((SetOp) rel, request, this);
    } else if (rel instanceof LogicalValues) {
      node = values((LogicalValues) rel);
    } else if (rel instanceof LogicalCorrelate) {
      node = new Joins(this).lateral((Correlate) rel, needed);
    } else {
      throw QueryError.unsupported(rel.getRelTypeName().replace("Logical", "the operation "));
    }
    return filtered(node, request.filters());
  }

  PlanNode filtered(PlanNode node, List<RexNode> filters) throws SQLException {
    return filtered(node, filters, new Expressions(this, node));
  }

  private PlanNode filtered(PlanNode node, List<RexNode> filters, Expressions compiler)
      throws SQLException {
    if (filters.isEmpty()) {
      return node;
    }
    Operator kept = Operators.filter(node.operator(), compiler.all(filters));
    return node.then(kept, "filter", compiler.subqueries())
        .keeping(filters.stream().mapToDouble(Pushdown::selectivity).reduce(1, (a, b) -> a * b));
  }

  /** Reads a part of a correlated subquery once, and indexes it by what the outer row asks for. */
  private PlanNode remembered(RelNode rel, InputRequirements request) throws SQLException {
    List<RexNode> varying = new ArrayList<>();
    List<RexNode> fixed = new ArrayList<>();
    request.filters().forEach(f -> (Walk.over(f).isCorrelated() ? varying : fixed).add(f));
    PlanNode node = subquery(rel, InputRequirements.of(request.neededWith(varying), fixed), false);
    Expressions compiler = new Expressions(this, node);
    List<Expr> keys = new ArrayList<>();
    List<Expr> asked = new ArrayList<>();
    List<RexNode> rest = new ArrayList<>();
    int searched = -1;
    for (RexNode filter : varying) {
      List<RexNode> sides =
          Joins.equated(
              filter,
              key -> !Walk.over(key).isCorrelated(),
              value -> InputRequirements.inputs(value).isEmpty());
      if (sides.isEmpty()) {
        rest.add(filter);
      } else {
        Domain domain = Expressions.resolve((RexCall) filter).parameters().get(0);
        if (keys.isEmpty() && domain.isExactNumber() && suitsLookups(rel, sides.get(0))) {
          searched = compiler.origin(sides.get(0));
        }
        keys.add(compiler.compile(sides.get(0), domain));
        asked.add(compiler.compile(sides.get(1), domain));
      }
    }
    Operator lookup = new Lookup(node.operator(), keys, asked, searched);
    return filtered(node.then(lookup, "look up by the outer row", compiler.subqueries()), rest);
  }

  private static boolean suitsLookups(RelNode rel, RexNode key) throws SQLException {
    return rel instanceof LogicalTableScan
        && key instanceof RexInputRef
        && DatasetTable.of(rel).suitsLookups(((RexInputRef) key).getIndex());
  }

  private PlanNode scan(RelNode rel, InputRequirements request) throws SQLException {
    Dataset dataset = DatasetTable.of(rel);
    BitSet wanted = request.neededWith(request.filters());
    Map<Integer, Integer> slots = PlanNode.packed(wanted);
    Expressions compiler =
        new Expressions(
            this, new PlanNode(Operators.values(Collections.emptyList()), slots, slots.size(), ""));
    Scan scan =
        new Scan(
            dataset, wanted, new Pushdown(this, compiler).conditions(request.filters(), false));
    boolean ordered =
        !request.order().isEmpty()
            && request.order().stream().allMatch(key -> dataset.isSortable(key.getFieldIndex()));
    if (ordered) {
      request
          .order()
          .forEach(key -> scan.orderBy(key.getFieldIndex(), descends(key), nullFirst(key)));
    }
    String name = String.join(".", Objects.requireNonNull(rel.getTable()).getQualifiedName());
    PlanNode node = new PlanNode(scan, slots, slots.size(), "scan " + name);
    scan.explain().forEach(line -> node.lines().add("  " + line));
    return filtered(
        node.ordered(ordered).expecting(combines ? (double) dataset.size() : 1, 1),
        request.filters());
  }

  private PlanNode filter(Filter filter, InputRequirements request) throws SQLException {
    List<RexNode> moved = new ArrayList<>();
    List<RexNode> staying = new ArrayList<>();
    for (RexNode condition : conjuncts(filter.getCondition())) {
      boolean binds = !Walk.over(condition).fieldsOf(filter.getVariablesSet()).isEmpty();
      (binds ? staying : moved).add(condition);
    }
    moved.addAll(request.filters());
    BitSet needed = request.neededWith(staying);
    needed.or(Walk.over(staying).fieldsOf(filter.getVariablesSet()));
    PlanNode input = plan(filter.getInput(), new InputRequirements(needed, moved, request.order()));
    return filtered(input, staying, new Expressions(this, input).binding(filter));
  }

  /** The parts of an AND, with what all branches of an OR share as parts of their own. */
  static List<RexNode> conjuncts(RexNode condition) {
    Set<RexNode> parts = new LinkedHashSet<>();
    for (RexNode part : RelOptUtil.conjunctions(condition)) {
      List<RexNode> branches = RelOptUtil.disjunctions(part);
      if (branches.size() > 1) {
        List<RexNode> shared = RelOptUtil.conjunctions(branches.get(0));
        branches.forEach(branch -> shared.retainAll(RelOptUtil.conjunctions(branch)));
        shared.stream().filter(common -> !Walk.over(common).hasSubquery()).forEach(parts::add);
      }
      parts.add(part);
    }
    return new ArrayList<>(parts);
  }

  private PlanNode sort(Sort sort, BitSet needed) throws SQLException {
    List<RelFieldCollation> keys = sort.getCollation().getFieldCollations();
    keys.forEach(key -> needed.set(key.getFieldIndex()));
    List<RelFieldCollation> welcome = sort.fetch == null ? Collections.emptyList() : keys;
    PlanNode node =
        plan(sort.getInput(), new InputRequirements(needed, Collections.emptyList(), welcome));
    if (!keys.isEmpty() && !node.isOrdered()) {
      Operator sorted = Operators.sort(node.operator(), order(keys, sort.getInput(), node));
      node = node.then(sorted, "sort", Collections.emptyList());
    }
    if (sort.offset != null || sort.fetch != null) {
      Operator limited = Operators.limit(node.operator(), count(sort.offset), count(sort.fetch));
      node = node.then(limited, "limit", Collections.emptyList()).keeping(0.001);
    }
    return node.ordered(false);
  }

  private Expr count(@Nullable RexNode bound) throws SQLException {
    return bound == null ? Constant.NULL : new Expressions(this).compile(bound, Domain.BIGINT);
  }

  static Comparator<@Nullable Object[]> order(
      List<RelFieldCollation> keys, RelNode rel, PlanNode node) throws SQLException {
    List<Comparator<@Nullable Object[]>> parts = new ArrayList<>();
    for (RelFieldCollation key : keys) {
      Expressions.requireComparable(DomainTypes.domain(rel, key.getFieldIndex()));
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
        row.add(new Expressions(this).compile(literal, DomainTypes.domain(values, row.size())));
      }
      tuples.add(row);
    }
    Map<Integer, Integer> slots = PlanNode.packed(InputRequirements.everyField(values));
    return new PlanNode(Operators.values(tuples), slots, slots.size(), "values")
        .expecting(tuples.size(), 1);
  }
}

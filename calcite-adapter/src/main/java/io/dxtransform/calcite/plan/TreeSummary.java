package io.dxtransform.calcite.plan;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;

/** Collects the outer columns, parameters, joins and subqueries in a tree or an expression. */
final class TreeSummary extends RexShuttle {
  private final Map<CorrelationId, BitSet> read = new HashMap<>();
  private final Set<CorrelationId> bound = new HashSet<>();
  private final List<RexDynamicParam> parameters = new ArrayList<>();
  private boolean joins;
  private boolean subqueries;

  private TreeSummary() {}

  static TreeSummary of(RelNode rel) {
    TreeSummary references = new TreeSummary();
    references.visit(rel);
    return references;
  }

  static TreeSummary of(Iterable<? extends RexNode> expressions) {
    TreeSummary references = new TreeSummary();
    expressions.forEach(expression -> expression.accept(references));
    return references;
  }

  static TreeSummary of(RexNode expression) {
    return of(Collections.singleton(expression));
  }

  private void visit(RelNode rel) {
    bound.addAll(rel.getVariablesSet());
    joins |= rel instanceof BiRel;
    if (rel instanceof Sort) {
      Stream.of(((Sort) rel).offset, ((Sort) rel).fetch)
          .filter(Objects::nonNull)
          .forEach(limit -> limit.accept(this));
    } else {
      rel.accept(this);
    }
    rel.getInputs().forEach(this::visit);
  }

  @Override
  public RexNode visitSubQuery(RexSubQuery query) {
    subqueries = true;
    visit(query.rel);
    return super.visitSubQuery(query);
  }

  @Override
  public RexNode visitFieldAccess(RexFieldAccess access) {
    if (access.getReferenceExpr() instanceof RexCorrelVariable) {
      read.computeIfAbsent(((RexCorrelVariable) access.getReferenceExpr()).id, id -> new BitSet())
          .set(access.getField().getIndex());
    }
    return super.visitFieldAccess(access);
  }

  @Override
  public RexNode visitDynamicParam(RexDynamicParam parameter) {
    parameters.add(parameter);
    return parameter;
  }

  /** Whether it reads the row of an enclosing query. */
  boolean isCorrelated() {
    return !bound.containsAll(read.keySet());
  }

  /** The fields of the outer row that it reads through these correlation variables. */
  BitSet fieldsOf(Set<CorrelationId> variables) {
    BitSet fields = new BitSet();
    variables.forEach(variable -> fields.or(read.getOrDefault(variable, new BitSet())));
    return fields;
  }

  List<RexDynamicParam> parameters() {
    return parameters;
  }

  boolean joins() {
    return joins;
  }

  boolean hasSubquery() {
    return subqueries;
  }
}

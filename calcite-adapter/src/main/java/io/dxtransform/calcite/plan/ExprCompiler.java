package io.dxtransform.calcite.plan;

import io.dxtransform.calcite.function.ScalarFunction;
import io.dxtransform.calcite.run.Constant;
import io.dxtransform.calcite.run.Expr;
import io.dxtransform.calcite.run.InSet;
import io.dxtransform.calcite.value.Casts;
import io.dxtransform.calcite.value.ClientValues;
import io.dxtransform.calcite.value.Domain;
import io.dxtransform.error.SqlState;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;

/** Compiles Calcite's expressions into {@link Expr}s that read the rows of one plan node. */
final class ExprCompiler {
  /** The node of an expression that reads no row. */
  private static final PlanNode NONE =
      new PlanNode((context, hints) -> () -> null, Collections.emptyMap(), 0, "");

  private final RelPlanner planner;
  private final PlanNode input;
  private final Map<RexNode, Integer> computed = new HashMap<>();
  private final List<PlanNode> subqueries = new ArrayList<>();
  private Set<CorrelationId> variables = Collections.emptySet();

  ExprCompiler(RelPlanner planner, PlanNode input) {
    this.planner = planner;
    this.input = input;
  }

  ExprCompiler(RelPlanner planner) {
    this(planner, NONE);
  }

  /** Lets the correlated subqueries of an operator see each row of its input. */
  ExprCompiler binding(RelNode operator) {
    variables = operator.getVariablesSet();
    variables.forEach(id -> planner.outerRows().declare(id, operator, input));
    return this;
  }

  /** Records that the rows already hold a window function's value, in this slot. */
  void setComputed(RexNode expression, int slot) {
    computed.put(expression, slot);
  }

  /** The plans of the subqueries that were compiled. */
  List<PlanNode> subqueries() {
    return subqueries;
  }

  static List<Expr> slots(int[] slots) {
    return Arrays.stream(slots).mapToObj(ExprCompiler::slot).collect(Collectors.toList());
  }

  static Expr slot(int slot) {
    return (row, context) -> row[slot];
  }

  /** The slot that an expression is a plain copy of, or -1. */
  int origin(RexNode node) {
    return node instanceof RexInputRef ? input.slot(((RexInputRef) node).getIndex()) : -1;
  }

  Expr all(List<RexNode> conditions) throws SQLException {
    return conditions.isEmpty() ? Constant.TRUE : LogicCompiler.conjunction(compileAll(conditions));
  }

  List<Expr> compileAll(List<RexNode> nodes) throws SQLException {
    List<Expr> all = new ArrayList<>();
    for (RexNode node : nodes) {
      all.add(compile(node));
    }
    return all;
  }

  /** A parameter is read straight into the domain, so that it is not rounded on the way. */
  Expr compile(RexNode node, Domain domain) throws SQLException {
    if (node instanceof RexDynamicParam) {
      return parameter(((RexDynamicParam) node).getIndex(), domain);
    }
    boolean text = node instanceof RexLiteral && DomainTypes.domain(node) == Domain.CHAR;
    return cast(compile(node), text ? Domain.TEXT : DomainTypes.domain(node), domain);
  }

  Expr compile(RexNode node) throws SQLException {
    Integer slot = node instanceof RexOver ? computed.get(node) : null;
    if (slot != null || node instanceof RexInputRef) {
      return slot(slot != null ? slot : origin(node));
    } else if (node instanceof RexLiteral) {
      return literal((RexLiteral) node);
    } else if (node instanceof RexDynamicParam) {
      return compile(node, DomainTypes.domain(node));
    } else if (node instanceof RexFieldAccess) {
      return planner.outerRows().read((RexFieldAccess) node);
    } else if (node instanceof RexSubQuery) {
      return bindingOuterRow(SubqueryCompiler.compile((RexSubQuery) node, this, planner));
    } else if (node instanceof RexCall && !(node instanceof RexOver)) {
      return call((RexCall) node);
    }
    throw SqlState.refusalByCalcite("the expression " + node);
  }

  private Expr bindingOuterRow(Expr subquery) {
    int[] ids = variables.stream().mapToInt(CorrelationId::getId).toArray();
    return (row, context) -> {
      for (int id : ids) {
        context.bind(id, row);
      }
      return subquery.eval(row, context);
    };
  }

  static Constant literal(RexLiteral literal) throws SQLException {
    if (literal.isNull()) {
      return Constant.NULL;
    }
    Domain domain = DomainTypes.domain(literal);
    if (domain.isText()) {
      return new Constant(literal.getValueAs(String.class));
    } else if (domain.isNumber()) {
      return new Constant(
          Casts.cast(Objects.requireNonNull(literal.getValueAs(BigDecimal.class)), domain));
    } else if (domain == Domain.BOOLEAN) {
      return new Constant(literal.getValueAs(Boolean.class));
    } else if (domain == Domain.BYTES) {
      return new Constant(literal.getValueAs(byte[].class));
    }
    throw SqlState.refusalByCalcite("the literal " + literal);
  }

  private static Expr parameter(int index, Domain domain) {
    Object identity = new Object();
    return (row, context) -> {
      Object given = context.parameter(index);
      return given == null ? null : context.once(identity, () -> ClientValues.admit(given, domain));
    };
  }

  static Expr cast(Expr value, Domain from, Domain to) throws SQLException {
    if (from == to || from == Domain.UNKNOWN || (from == Domain.INTEGER && to == Domain.BIGINT)) {
      return value;
    } else if (!Casts.exists(from, to)) {
      throw SqlState.refusalByCalcite("a cast from " + from + " to " + to);
    } else if (value instanceof Constant) {
      Object known = ((Constant) value).value();
      return known == null ? value : new Constant(Casts.cast(known, to));
    }
    return (row, context) -> {
      Object given = value.eval(row, context);
      return given == null ? null : Casts.cast(given, to);
    };
  }

  /** The name of the function of ours that the node calls, or the empty string. */
  static String function(RexNode node) {
    // Calcite makes its own equality of USING and NATURAL.
    boolean own =
        node instanceof RexCall
            && (((RexCall) node).getOperator() instanceof DxFunction
                || node.isA(SqlKind.BINARY_COMPARISON));
    return own ? ((RexCall) node).getOperator().getName() : "";
  }

  /** The overload that a call resolves to. */
  static ScalarFunction resolve(RexCall call) {
    boolean compares = function(call).matches("[<=>]+|IN|IS DISTINCT FROM");
    List<Domain> arguments = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      Domain domain = DomainTypes.domain(operand);
      // The client may compare an integer with 1.5, or a date with noon.
      if (compares && operand instanceof RexDynamicParam) {
        domain =
            domain.isExactNumber()
                ? Domain.DECIMAL
                : domain == Domain.DATE ? Domain.TIMESTAMP : domain;
      }
      arguments.add(domain);
    }
    return DxFunction.resolve(function(call), arguments);
  }

  private Expr call(RexCall call) throws SQLException {
    String name = function(call);
    if (name.isEmpty()) {
      return LogicCompiler.compile(call, this);
    } else if (name.equals(DxFunction.NOW)) {
      return (row, context) -> context.started();
    }
    ScalarFunction overload = resolve(call);
    List<Expr> arguments = new ArrayList<>();
    for (RexNode operand : call.getOperands()) {
      arguments.add(compile(operand, overload.parameters().get(arguments.size())));
    }
    Expr result;
    if (name.startsWith("AS ")) {
      result = arguments.get(0);
    } else if (name.equals("COALESCE")) {
      result = LogicCompiler.coalesce(arguments);
    } else if (name.equals("IN")
        && call.getOperands().stream().skip(1).allMatch(ExprCompiler::isFixed)) {
      SubqueryCompiler.Lazy<InSet> inSet =
          SubqueryCompiler.inSet(arguments.subList(1, arguments.size()));
      List<Expr> sought = arguments.subList(0, 1);
      result = (row, context) -> inSet.get(context).contains(Expr.evalAll(sought, row, context));
    } else {
      result = apply(overload, arguments);
    }
    return cast(result, overload.result(), DomainTypes.domain(call));
  }

  /** Whether an expression has one value for the whole run. */
  static boolean isFixed(RexNode node) {
    return InputRequirements.inputs(node).isEmpty()
        && !RexOver.containsOver(node)
        && !TreeSummary.of(node).isCorrelated();
  }

  private static Expr apply(ScalarFunction overload, List<Expr> arguments) {
    Expr call = (row, context) -> overload.apply(Expr.evalAll(arguments, row, context));
    if (!arguments.stream().allMatch(Constant.class::isInstance)) {
      return call;
    }
    try {
      return new Constant(
          overload.apply(arguments.stream().map(a -> ((Constant) a).value()).toArray()));
    } catch (SQLException e) {
      // Fail only if a row gets here: CASE WHEN false THEN 1 / 0 END is valid.
      return call;
    }
  }

  /** Refuses to sort or group by a type that only its source can compare. */
  static void requireComparable(Domain domain) throws SQLException {
    if (domain.comparedWith(domain) == null) {
      throw SqlState.refusal(
          "to compare values of a type such as json or an array",
          "only their source knows when they are equal",
          "Cast them to VARCHAR");
    }
  }
}

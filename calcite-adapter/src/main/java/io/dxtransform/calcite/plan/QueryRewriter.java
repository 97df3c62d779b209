package io.dxtransform.calcite.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlCastFunction;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.util.SqlShuttle;

/**
 * Copies a parsed query with our own functions in place of Calcite's, and refuses whatever is not
 * listed. So a query cannot reach Calcite's functions on files, classes and other connections. The
 * quoted names below are each a {@link DxFunction}.
 *
 * <pre>
 * a + b               becomes  "+"(a, b)
 * a BETWEEN 1 AND 5   becomes  "&gt;="(a, 1) AND "&lt;="(a, 5)
 * a NOT IN (1, 2)     becomes  NOT "IN"(a, 1, 2)
 * (a, b) IN ((1, 2))  becomes  "="(a, 1) AND "="(b, 2)
 * </pre>
 */
final class QueryRewriter extends SqlShuttle {
  private static final Set<SqlKind> CLAUSES =
      kinds(
          "SELECT JOIN AS ORDER_BY WITH WITH_ITEM UNION INTERSECT EXCEPT VALUES ROW LATERAL"
              + " EXPLICIT_TABLE CASE NOT IS_NULL IS_NOT_NULL IS_TRUE IS_NOT_TRUE IS_FALSE"
              + " IS_NOT_FALSE EXISTS SOME ALL OVER WINDOW PRECEDING FOLLOWING DESCENDING"
              + " NULLS_FIRST NULLS_LAST FILTER WITHIN_GROUP ROLLUP CUBE GROUPING_SETS");

  /** BETWEEN and CASE repeat an operand, so nesting them could multiply a short query. */
  private static final int MAX_CALLS = 1_000_000;

  private static final int MAX_DEPTH = 500;

  private final SqlSemantics semantics;
  private final ColumnLabels labels;
  private final FunctionRewriter functions;
  private int calls;
  private int depth;

  QueryRewriter(SqlSemantics semantics, ColumnLabels labels) {
    this.semantics = semantics;
    this.labels = labels;
    this.functions = new FunctionRewriter(this, semantics);
  }

  private static Set<SqlKind> kinds(String names) {
    return Arrays.stream(names.split(" ")).map(SqlKind::valueOf).collect(Collectors.toSet());
  }

  SqlNode copy(SqlNode node) {
    return Objects.requireNonNull(node.accept(this));
  }

  @Override
  public SqlNode visit(SqlLiteral literal) {
    return LiteralRewriter.rewrite(literal);
  }

  @Override
  public SqlNode visit(SqlDynamicParam parameter) {
    return parameter.clone(parameter.getParserPosition());
  }

  @Override
  public SqlNode visit(SqlIdentifier name) {
    SqlParserPos at = name.getParserPosition();
    SqlNode clock =
        name.isSimple() && !name.isComponentQuoted(0)
            ? FunctionRewriter.clock(name.getSimple(), at)
            : null;
    return clock != null ? clock : name.clone(at);
  }

  @Override
  public SqlNode visit(SqlCall call) {
    if (++calls > MAX_CALLS || ++depth > MAX_DEPTH) {
      throw new UncheckedSqlException(FederatedPlanner.tooComplex());
    }
    SqlNode copy = rewrite(call);
    depth--;
    return copy;
  }

  private SqlNode rewrite(SqlCall call) {
    SqlParserPos at = call.getParserPosition();
    switch (call.getKind()) {
      case SELECT:
        return select((SqlSelect) call);
      case AND:
      case OR:
        return balance(call);

      case CAST:
        requireOperands(call, call.getOperator() instanceof SqlCastFunction ? 2 : -1);
        return LiteralRewriter.cast(operand(call, 0), call.operand(1), semantics);
      case ITEM:
        return LiteralRewriter.cast(operand(call, 0), SqlPreprocessor.castTarget(call), semantics);
      case PLUS:
      case MINUS:
      case TIMES:
      case DIVIDE:
      case MOD:
        return arithmetic(call);
      case IN:
      case NOT_IN:
        return in(call);
      case BETWEEN:
        return between(call);
      case LIKE:
        return like(call);
      case IS_NOT_DISTINCT_FROM:
        return not(functions.dxFunction("IS DISTINCT FROM", call));
      case NOT_EQUALS:
        return functions.dxFunction("<>", call);
      case EXTRACT:
        return functions.dxFunction(call.getOperator().getName().toUpperCase(Locale.ROOT), call);
      case INTERVAL:
        return LiteralRewriter.call(
            "*", at, operand(call, 0), LiteralRewriter.interval("1", call.operand(1)));
      case TRIM:
        return functions.trim(call);
      default:
        return CLAUSES.contains(call.getKind()) ? copyClause(call) : functions.function(call);
    }
  }

  SqlCall copyClause(SqlCall call) {
    if (call instanceof SqlWithItem && ((SqlWithItem) call).recursive.booleanValue()) {
      throw UncheckedSqlException.unsupported("WITH RECURSIVE");
    } else if (call instanceof SqlJoin) {
      UnsupportedJoins.check((SqlJoin) call);
    } else if (call instanceof SqlWindow
        && ((SqlWindow) call).getRefName() != null
        && ((SqlWindow) call).getLowerBound() != null) {
      throw UncheckedSqlException.unsupported("a frame added to a named window");
    } else if (call.getKind() == SqlKind.AS) {
      call.getOperandList().stream().skip(1).forEach(labels::noteAlias);
    }
    CallCopyingArgHandler handler = new CallCopyingArgHandler(call, true);
    call.getOperator().acceptCall(this, call, false, handler);
    return (SqlCall) handler.result();
  }

  private SqlNode select(SqlSelect select) {
    if (select.isKeywordPresent(SqlSelectKeyword.STREAM)) {
      throw UncheckedSqlException.unsupported("SELECT STREAM");
    }
    SqlSelect copy = (SqlSelect) copyClause(select);
    copy.setSelectList(labels.name(select.getSelectList(), copy.getSelectList()));
    return copy;
  }

  /**
   * Turns ((a OR b) OR c) OR d into (a OR b) OR (c OR d), so that Calcite's recursion stays
   * shallow.
   */
  private SqlNode balance(SqlCall call) {
    Deque<SqlNode> terms = new ArrayDeque<>();
    SqlNode rest = call;
    while (rest.getKind() == call.getKind()) {
      terms.push(operand((SqlCall) rest, 1));
      rest = ((SqlCall) rest).operand(0);
    }
    terms.push(copy(rest));
    return balanced(call.getOperator(), new ArrayList<>(terms));
  }

  private static SqlNode balanced(SqlOperator operator, List<SqlNode> terms) {
    int half = terms.size() / 2;
    return half == 0
        ? terms.get(0)
        : operator.createCall(
            terms.get(0).getParserPosition(),
            balanced(operator, terms.subList(0, half)),
            balanced(operator, terms.subList(half, terms.size())));
  }

  private SqlNode in(SqlCall call) {
    if (!(call.operand(1) instanceof SqlNodeList)) {
      return copyClause(call);
    }
    SqlNodeList list = call.operand(1);
    SqlNode among;
    if (call.operand(0).getKind() == SqlKind.ROW) {
      List<SqlNode> tests = new ArrayList<>();
      list.forEach(row -> tests.add(rowsEqual(call.operand(0), row)));
      among = balanced(SqlStdOperatorTable.OR, tests);
    } else {
      List<SqlNode> operands = new ArrayList<>();
      operands.add(operand(call, 0));
      list.forEach(item -> operands.add(copy(item)));
      among = new DxFunction("IN").createCall(call.getParserPosition(), operands);
    }
    return call.getKind() == SqlKind.IN ? among : not(among);
  }

  private SqlNode rowsEqual(SqlCall left, SqlNode other) {
    if (other.getKind() != SqlKind.ROW) {
      throw UncheckedSqlException.unsupported("to compare a row with a value");
    }
    SqlCall right = (SqlCall) other;
    requireOperands(right, left.operandCount());
    SqlNode all = null;
    for (int i = 0; i < left.operandCount(); i++) {
      all =
          SqlUtil.andExpressions(
              all,
              LiteralRewriter.call(
                  "=", left.getParserPosition(), operand(left, i), operand(right, i)));
    }
    return Objects.requireNonNull(all);
  }

  private SqlNode between(SqlCall call) {
    SqlBetweenOperator operator = (SqlBetweenOperator) call.getOperator();
    if (operator.flag == SqlBetweenOperator.Flag.SYMMETRIC) {
      throw UncheckedSqlException.unsupported("BETWEEN SYMMETRIC");
    }
    SqlParserPos at = call.getParserPosition();
    SqlNode within =
        SqlStdOperatorTable.AND.createCall(
            at,
            LiteralRewriter.call(">=", at, operand(call, 0), operand(call, 1)),
            LiteralRewriter.call("<=", at, operand(call, 0), operand(call, 2)));
    return operator.isNegated() ? not(within) : within;
  }

  private SqlNode like(SqlCall call) {
    SqlLikeOperator operator = (SqlLikeOperator) call.getOperator();
    SqlParserPos at = call.getParserPosition();
    SqlNode escape =
        call.operandCount() > 2
            ? operand(call, 2)
            : LiteralRewriter.text(semantics.likeEscape(), at);
    String name = semantics.function(operator.isCaseSensitive() ? "LIKE" : "ILIKE");
    SqlNode matches = LiteralRewriter.call(name, at, operand(call, 0), operand(call, 1), escape);
    return operator.isNegated() ? not(matches) : matches;
  }

  /** Refuses {@code a || b + 1}, which Calcite reads as (a || b) + 1, unlike a database. */
  private SqlNode arithmetic(SqlCall call) {
    for (SqlNode operand : call.getOperandList()) {
      if (operand instanceof SqlCall && ((SqlCall) operand).getOperator().getName().equals("||")) {
        throw UncheckedSqlException.unsupported("|| beside arithmetic that is not in parentheses");
      }
    }
    return functions.function(call);
  }

  SqlNode operand(SqlCall call, int index) {
    return copy(call.operand(index));
  }

  private static SqlNode not(SqlNode condition) {
    return SqlStdOperatorTable.NOT.createCall(condition.getParserPosition(), condition);
  }

  static void requireOperands(SqlCall call, int count) {
    if (call.operandCount() != count) {
      throw UncheckedSqlException.unsupported("this form of " + call.getOperator().getName());
    }
  }
}

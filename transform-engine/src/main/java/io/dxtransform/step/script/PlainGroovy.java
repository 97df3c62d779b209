package io.dxtransform.step.script;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.codehaus.groovy.ast.ClassNode;
import org.codehaus.groovy.ast.Parameter;
import org.codehaus.groovy.ast.Variable;
import org.codehaus.groovy.ast.expr.BinaryExpression;
import org.codehaus.groovy.ast.expr.BooleanExpression;
import org.codehaus.groovy.ast.expr.ClosureListExpression;
import org.codehaus.groovy.ast.expr.ConstantExpression;
import org.codehaus.groovy.ast.expr.ConstructorCallExpression;
import org.codehaus.groovy.ast.expr.DeclarationExpression;
import org.codehaus.groovy.ast.expr.Expression;
import org.codehaus.groovy.ast.expr.GStringExpression;
import org.codehaus.groovy.ast.expr.MethodCallExpression;
import org.codehaus.groovy.ast.expr.PostfixExpression;
import org.codehaus.groovy.ast.expr.StaticMethodCallExpression;
import org.codehaus.groovy.ast.expr.TernaryExpression;
import org.codehaus.groovy.ast.expr.VariableExpression;
import org.codehaus.groovy.ast.stmt.BlockStatement;
import org.codehaus.groovy.ast.stmt.BreakStatement;
import org.codehaus.groovy.ast.stmt.ContinueStatement;
import org.codehaus.groovy.ast.stmt.EmptyStatement;
import org.codehaus.groovy.ast.stmt.ExpressionStatement;
import org.codehaus.groovy.ast.stmt.ForStatement;
import org.codehaus.groovy.ast.stmt.IfStatement;
import org.codehaus.groovy.ast.stmt.ReturnStatement;
import org.codehaus.groovy.ast.stmt.Statement;
import org.codehaus.groovy.ast.stmt.WhileStatement;
import org.jspecify.annotations.Nullable;

/**
 * Recognises the scripts that mean the same compiled statically, which runs several times faster.
 * The two ways differ where a value's class is not its declared one, and where null answers a call,
 * as in {@code null.toString()} or {@code null + 1}. So a plain script holds only values of known
 * classes, keeps each variable to one of them, and calls only methods that null lacks.
 */
final class PlainGroovy {
  private enum Sort {
    TEXT,
    TEXT_OR_NULL,
    INT,
    /** A Long, Double, BigDecimal or BigInteger, or null. */
    NUMBER,
    BOOLEAN,
    COLUMN,
    RECORD,
    NULL,
    /** Of a class that is not known, or of none: it may only be compared with null. */
    OPAQUE,
    /** Makes the script not plain. */
    UNKNOWN;

    boolean isText() {
      return this == TEXT || this == TEXT_OR_NULL;
    }

    boolean isNumeric() {
      return this == INT || this == NUMBER;
    }

    Sort orNull() {
      return this == TEXT ? TEXT_OR_NULL : this;
    }
  }

  /** By the receiver's sort and the method's name, or by a class's name. */
  private static final Map<String, Sort> RESULTS = new HashMap<>();

  static {
    results("TEXT_OR_NULL.", Sort.TEXT, "substring trim replace replaceAll replaceFirst concat");
    results("TEXT_OR_NULL.", Sort.TEXT, "toUpperCase toLowerCase take drop padLeft padRight");
    results("TEXT_OR_NULL.", Sort.INT, "length indexOf lastIndexOf");
    results("TEXT_OR_NULL.", Sort.BOOLEAN, "isEmpty startsWith endsWith contains matches");
    results("COLUMN.", Sort.TEXT_OR_NULL, "asString");
    results("COLUMN.", Sort.NUMBER, "asLong asDouble asBigDecimal asBigInteger");
    results("COLUMN.", Sort.OPAQUE, "getRawData");
    results("RECORD.", Sort.COLUMN, "getColumn");
    results("RECORD.", Sort.OPAQUE, "setColumn addColumn");
    results("RECORD.", Sort.INT, "getColumnNumber");
    results("GroovyTransformerStaticUtil.", Sort.TEXT, "md5 sha1");
    results("", Sort.COLUMN, "Column StringColumn LongColumn DoubleColumn");
    results("", Sort.TEXT_OR_NULL, "String");
    results("", Sort.INT, "int");
    results("", Sort.BOOLEAN, "boolean");
  }

  private final IdentityHashMap<Variable, Sort> variables = new IdentityHashMap<>();

  private PlainGroovy() {}

  private static void results(String prefix, Sort sort, String names) {
    for (String name : StringUtils.split(names)) {
      RESULTS.put(prefix + name, sort);
    }
  }

  static boolean accepts(ClassNode rule) {
    return rule.getMethods().size() == 1
        && new PlainGroovy().isPlain(rule.getMethods().get(0).getCode());
  }

  private boolean isPlain(Statement statement) {
    if (statement instanceof BlockStatement) {
      return ((BlockStatement) statement).getStatements().stream().allMatch(this::isPlain);
    }
    if (statement instanceof ExpressionStatement) {
      return isPlain(((ExpressionStatement) statement).getExpression());
    }
    if (statement instanceof ReturnStatement) {
      return isPlain(((ReturnStatement) statement).getExpression());
    }
    if (statement instanceof IfStatement) {
      IfStatement choice = (IfStatement) statement;
      return isPlain(choice.getBooleanExpression())
          && isPlain(choice.getIfBlock())
          && isPlain(choice.getElseBlock());
    }
    if (statement instanceof WhileStatement) {
      WhileStatement loop = (WhileStatement) statement;
      return isPlain(loop.getBooleanExpression()) && isPlain(loop.getLoopBlock());
    }
    if (statement instanceof ForStatement) {
      ForStatement loop = (ForStatement) statement;
      Expression head = loop.getCollectionExpression();
      return head instanceof ClosureListExpression
          && ((ClosureListExpression) head).getExpressions().stream().allMatch(this::isPlain)
          && isPlain(loop.getLoopBlock());
    }
    return statement instanceof EmptyStatement
        || statement instanceof BreakStatement
        || statement instanceof ContinueStatement;
  }

  private boolean isPlain(Expression expression) {
    return sortOf(expression) != Sort.UNKNOWN;
  }

  private Sort sortOf(Expression expression) {
    if (expression instanceof ConstantExpression) {
      return constant(((ConstantExpression) expression).getValue());
    }
    if (expression instanceof VariableExpression) {
      Variable variable = ((VariableExpression) expression).getAccessedVariable();
      return variable instanceof Parameter && variable.getName().equals("record")
          ? Sort.RECORD
          : variables.getOrDefault(variable, Sort.UNKNOWN);
    }
    if (expression instanceof DeclarationExpression) {
      return declaration((DeclarationExpression) expression);
    }
    if (expression instanceof BinaryExpression) {
      return binary((BinaryExpression) expression);
    }
    if (expression instanceof BooleanExpression) {
      return when(isTruth(sortOf(((BooleanExpression) expression).getExpression())), Sort.BOOLEAN);
    }
    if (expression instanceof TernaryExpression) {
      TernaryExpression choice = (TernaryExpression) expression;
      Sort either = merge(sortOf(choice.getTrueExpression()), sortOf(choice.getFalseExpression()));
      return when(isPlain(choice.getBooleanExpression()), either);
    }
    if (expression instanceof PostfixExpression) {
      return when(sortOf(((PostfixExpression) expression).getExpression()) == Sort.INT, Sort.INT);
    }
    return call(expression);
  }

  private static Sort when(boolean plain, Sort sort) {
    return plain ? sort : Sort.UNKNOWN;
  }

  private static Sort constant(@Nullable Object value) {
    if (value instanceof String) {
      return Sort.TEXT;
    }
    if (value instanceof Number) {
      return value instanceof Integer ? Sort.INT : Sort.NUMBER;
    }
    return value instanceof Boolean ? Sort.BOOLEAN : when(value == null, Sort.NULL);
  }

  /** A Column's truth is its own asBoolean, so it is left out. */
  private static boolean isTruth(Sort sort) {
    return sort == Sort.BOOLEAN || sort.isText();
  }

  /** The sort of a value that may be either. Two numbers may be of two classes. */
  private static Sort merge(Sort one, Sort other) {
    if (one == Sort.NULL || other == Sort.NULL) {
      Sort value = one == Sort.NULL ? other : one;
      return when(value.isText() || value == Sort.RECORD || value == Sort.COLUMN, value.orNull());
    }
    return one == other && one != Sort.NUMBER
        ? one
        : when(one.isText() && other.isText(), Sort.TEXT_OR_NULL);
  }

  private Sort declaration(DeclarationExpression declaration) {
    if (declaration.isMultipleAssignmentDeclaration()) {
      return Sort.UNKNOWN;
    }
    VariableExpression variable = declaration.getVariableExpression();
    Sort value = sortOf(declaration.getRightExpression());
    Sort sort =
        variable.isDynamicTyped()
            ? value.orNull()
            : merge(result(variable.getOriginType().getNameWithoutPackage()), value);
    variables.put(variable, sort);
    return when(sort != Sort.NULL && sort != Sort.OPAQUE, sort);
  }

  private Sort binary(BinaryExpression expression) {
    Sort left = sortOf(expression.getLeftExpression());
    Sort right = sortOf(expression.getRightExpression());
    if (left == Sort.UNKNOWN || right == Sort.UNKNOWN) {
      return Sort.UNKNOWN;
    }
    boolean ints = left == Sort.INT && right == Sort.INT;
    boolean numbers = left.isNumeric() && right.isNumeric();
    switch (expression.getOperation().getText()) {
      case "=":
        return when(left != Sort.RECORD, merge(left, right));
      case "+":
      case "+=":
        boolean joins =
            (left == Sort.TEXT && (right.isText() || right == Sort.INT))
                || (left.isText() && right == Sort.TEXT);
        return ints ? Sort.INT : when(joins, Sort.TEXT);
      case "-":
      case "-=":
        return when(ints, Sort.INT);
      case "*":
        return ints ? Sort.INT : when(left == Sort.TEXT && right == Sort.INT, Sort.TEXT);
      case "==":
      case "!=":
        return when(
            numbers || right == Sort.NULL || (left.isText() && right.isText()), Sort.BOOLEAN);
      case "<":
      case "<=":
      case ">":
      case ">=":
        return when(numbers, Sort.BOOLEAN);
      case "&&":
      case "||":
        return when(isTruth(left) && isTruth(right), Sort.BOOLEAN);
      default:
        return Sort.UNKNOWN;
    }
  }

  private Sort call(Expression expression) {
    if (expression instanceof MethodCallExpression) {
      MethodCallExpression call = (MethodCallExpression) expression;
      Sort sort =
          result(sortOf(call.getObjectExpression()).orNull() + "." + call.getMethodAsString());
      if (call.isSafe()) {
        sort = when(sort.isText(), Sort.TEXT_OR_NULL);
      }
      return when(!call.isSpreadSafe() && takes(call.getArguments(), false), sort);
    }
    if (expression instanceof StaticMethodCallExpression) {
      StaticMethodCallExpression call = (StaticMethodCallExpression) expression;
      String name = call.getOwnerType().getNameWithoutPackage() + "." + call.getMethod();
      return when(takes(call.getArguments(), false), result(name));
    }
    if (expression instanceof ConstructorCallExpression) {
      ConstructorCallExpression call = (ConstructorCallExpression) expression;
      boolean column = result(call.getType().getNameWithoutPackage()) == Sort.COLUMN;
      return when(column && takes(call.getArguments(), true), Sort.COLUMN);
    }
    return Sort.UNKNOWN;
  }

  private static Sort result(String name) {
    return RESULTS.getOrDefault(name, Sort.UNKNOWN);
  }

  private boolean takes(Expression arguments, boolean constructor) {
    for (Expression argument : GroovyFootprint.argumentsOf(arguments)) {
      Sort sort = sortOf(argument);
      if (constructor && argument instanceof GStringExpression) {
        List<Expression> values = ((GStringExpression) argument).getValues();
        sort = when(values.stream().map(this::sortOf).allMatch(Sort::isText), Sort.TEXT);
      }
      boolean known = sort.isText() || sort == Sort.INT || sort == Sort.COLUMN;
      if (!known && !(constructor && (sort == Sort.NUMBER || sort == Sort.NULL))) {
        return false;
      }
    }
    return true;
  }
}

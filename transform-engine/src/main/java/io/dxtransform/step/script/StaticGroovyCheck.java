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
 * Recognises the scripts that mean the same when compiled statically. Measured against dynamic
 * Groovy, such a script runs its first million rows in half the time, and a loop over characters
 * stays 1.5 times as fast. Groovy cannot make this check itself, since a script may compile both
 * ways and give different results.
 *
 * <p>The two ways differ where a value's class is not its declared one, and where null answers a
 * call, as in {@code null.toString()} or {@code null + 1}. So a plain script holds only values of
 * known classes, keeps each variable to one of them, and calls only methods that null lacks.
 */
final class StaticGroovyCheck {
  private enum Type {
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

    Type orNull() {
      return this == TEXT ? TEXT_OR_NULL : this;
    }
  }

  /** By the receiver's type and the method's name, or by a class's name. */
  private static final Map<String, Type> RESULTS = new HashMap<>();

  static {
    results("TEXT_OR_NULL.", Type.TEXT, "substring trim replace replaceAll replaceFirst concat");
    results("TEXT_OR_NULL.", Type.TEXT, "toUpperCase toLowerCase take drop padLeft padRight");
    results("TEXT_OR_NULL.", Type.INT, "length indexOf lastIndexOf");
    results("TEXT_OR_NULL.", Type.BOOLEAN, "isEmpty startsWith endsWith contains matches");
    results("COLUMN.", Type.TEXT_OR_NULL, "asString");
    results("COLUMN.", Type.NUMBER, "asLong asDouble asBigDecimal asBigInteger");
    results("COLUMN.", Type.OPAQUE, "getRawData");
    results("RECORD.", Type.COLUMN, "getColumn");
    results("RECORD.", Type.OPAQUE, "setColumn addColumn");
    results("RECORD.", Type.INT, "getColumnNumber");
    results("GroovyTransformerStaticUtil.", Type.TEXT, "md5 sha1");
    results("", Type.COLUMN, "Column StringColumn LongColumn DoubleColumn");
    results("", Type.TEXT_OR_NULL, "String");
    results("", Type.INT, "int");
    results("", Type.BOOLEAN, "boolean");
  }

  private final IdentityHashMap<Variable, Type> variables = new IdentityHashMap<>();

  private StaticGroovyCheck() {}

  private static void results(String prefix, Type type, String names) {
    for (String name : StringUtils.split(names)) {
      RESULTS.put(prefix + name, type);
    }
  }

  static boolean accepts(ClassNode rule) {
    return rule.getMethods().size() == 1
        && new StaticGroovyCheck().isPlain(rule.getMethods().get(0).getCode());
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
    return typeOf(expression) != Type.UNKNOWN;
  }

  private Type typeOf(Expression expression) {
    if (expression instanceof ConstantExpression) {
      return constant(((ConstantExpression) expression).getValue());
    }
    if (expression instanceof VariableExpression) {
      Variable variable = ((VariableExpression) expression).getAccessedVariable();
      return variable instanceof Parameter && variable.getName().equals("record")
          ? Type.RECORD
          : variables.getOrDefault(variable, Type.UNKNOWN);
    }
    if (expression instanceof DeclarationExpression) {
      return declaration((DeclarationExpression) expression);
    }
    if (expression instanceof BinaryExpression) {
      return binary((BinaryExpression) expression);
    }
    if (expression instanceof BooleanExpression) {
      return when(isTruth(typeOf(((BooleanExpression) expression).getExpression())), Type.BOOLEAN);
    }
    if (expression instanceof TernaryExpression) {
      TernaryExpression choice = (TernaryExpression) expression;
      Type either = merge(typeOf(choice.getTrueExpression()), typeOf(choice.getFalseExpression()));
      return when(isPlain(choice.getBooleanExpression()), either);
    }
    if (expression instanceof PostfixExpression) {
      return when(typeOf(((PostfixExpression) expression).getExpression()) == Type.INT, Type.INT);
    }
    return call(expression);
  }

  private static Type when(boolean plain, Type type) {
    return plain ? type : Type.UNKNOWN;
  }

  private static Type constant(@Nullable Object value) {
    if (value instanceof String) {
      return Type.TEXT;
    }
    if (value instanceof Number) {
      return value instanceof Integer ? Type.INT : Type.NUMBER;
    }
    return value instanceof Boolean ? Type.BOOLEAN : when(value == null, Type.NULL);
  }

  /** Whether the type may stand as a condition. A Column may not: Groovy calls its asBoolean. */
  private static boolean isTruth(Type type) {
    return type == Type.BOOLEAN || type.isText();
  }

  /** The type of a value that may have either type. Two numbers may be of two classes. */
  private static Type merge(Type one, Type other) {
    if (one == Type.NULL || other == Type.NULL) {
      Type value = one == Type.NULL ? other : one;
      return when(value.isText() || value == Type.RECORD || value == Type.COLUMN, value.orNull());
    }
    return one == other && one != Type.NUMBER
        ? one
        : when(one.isText() && other.isText(), Type.TEXT_OR_NULL);
  }

  private Type declaration(DeclarationExpression declaration) {
    if (declaration.isMultipleAssignmentDeclaration()) {
      return Type.UNKNOWN;
    }
    VariableExpression variable = declaration.getVariableExpression();
    Type value = typeOf(declaration.getRightExpression());
    Type type =
        variable.isDynamicTyped()
            ? value.orNull()
            : merge(result(variable.getOriginType().getNameWithoutPackage()), value);
    variables.put(variable, type);
    return when(type != Type.NULL && type != Type.OPAQUE, type);
  }

  private Type binary(BinaryExpression expression) {
    Type left = typeOf(expression.getLeftExpression());
    Type right = typeOf(expression.getRightExpression());
    if (left == Type.UNKNOWN || right == Type.UNKNOWN) {
      return Type.UNKNOWN;
    }
    boolean ints = left == Type.INT && right == Type.INT;
    boolean numbers = left.isNumeric() && right.isNumeric();
    String operator = expression.getOperation().getText();
    if (operator.equals("+") && left == Type.TEXT && right == Type.TEXT) {
      expression.putNodeMetaData(StaticGroovyShortcuts.JOINS_TEXTS, true);
    }
    switch (operator) {
      case "=":
        return when(left != Type.RECORD, merge(left, right));
      case "+":
      case "+=":
        boolean joins =
            (left == Type.TEXT && (right.isText() || right == Type.INT))
                || (left.isText() && right == Type.TEXT);
        return ints ? Type.INT : when(joins, Type.TEXT);
      case "-":
      case "-=":
        return when(ints, Type.INT);
      case "*":
        return ints ? Type.INT : when(left == Type.TEXT && right == Type.INT, Type.TEXT);
      case "==":
      case "!=":
        return when(
            numbers || right == Type.NULL || (left.isText() && right.isText()), Type.BOOLEAN);
      case "<":
      case "<=":
      case ">":
      case ">=":
        return when(numbers, Type.BOOLEAN);
      case "&&":
      case "||":
        return when(isTruth(left) && isTruth(right), Type.BOOLEAN);
      default:
        return Type.UNKNOWN;
    }
  }

  private Type call(Expression expression) {
    if (expression instanceof MethodCallExpression) {
      MethodCallExpression call = (MethodCallExpression) expression;
      Type type =
          result(typeOf(call.getObjectExpression()).orNull() + "." + call.getMethodAsString());
      if (call.isSafe()) {
        type = when(type.isText(), Type.TEXT_OR_NULL);
      }
      return when(!call.isSpreadSafe() && takes(call.getArguments(), false), type);
    }
    if (expression instanceof StaticMethodCallExpression) {
      StaticMethodCallExpression call = (StaticMethodCallExpression) expression;
      String name = call.getOwnerType().getNameWithoutPackage() + "." + call.getMethod();
      return when(takes(call.getArguments(), false), result(name));
    }
    if (expression instanceof ConstructorCallExpression) {
      ConstructorCallExpression call = (ConstructorCallExpression) expression;
      boolean column = result(call.getType().getNameWithoutPackage()) == Type.COLUMN;
      return when(column && takes(call.getArguments(), true), Type.COLUMN);
    }
    return Type.UNKNOWN;
  }

  private static Type result(String name) {
    return RESULTS.getOrDefault(name, Type.UNKNOWN);
  }

  private boolean takes(Expression arguments, boolean constructor) {
    for (Expression argument : GroovyUsageReader.argumentsOf(arguments)) {
      Type type = typeOf(argument);
      if (constructor && argument instanceof GStringExpression) {
        List<Expression> values = ((GStringExpression) argument).getValues();
        type = when(values.stream().map(this::typeOf).allMatch(Type::isText), Type.TEXT);
      }
      boolean known = type.isText() || type == Type.INT || type == Type.COLUMN;
      if (!known && !(constructor && (type == Type.NUMBER || type == Type.NULL))) {
        return false;
      }
    }
    return true;
  }
}

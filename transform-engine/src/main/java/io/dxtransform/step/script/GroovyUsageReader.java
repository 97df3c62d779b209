package io.dxtransform.step.script;

import io.dxtransform.step.usercode.ColumnUsage;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.codehaus.groovy.ast.ClassCodeVisitorSupport;
import org.codehaus.groovy.ast.ClassNode;
import org.codehaus.groovy.ast.CodeVisitorSupport;
import org.codehaus.groovy.ast.DynamicVariable;
import org.codehaus.groovy.ast.MethodNode;
import org.codehaus.groovy.ast.Variable;
import org.codehaus.groovy.ast.expr.BinaryExpression;
import org.codehaus.groovy.ast.expr.CastExpression;
import org.codehaus.groovy.ast.expr.ClosureExpression;
import org.codehaus.groovy.ast.expr.ConstantExpression;
import org.codehaus.groovy.ast.expr.ConstructorCallExpression;
import org.codehaus.groovy.ast.expr.DeclarationExpression;
import org.codehaus.groovy.ast.expr.Expression;
import org.codehaus.groovy.ast.expr.MethodCallExpression;
import org.codehaus.groovy.ast.expr.PostfixExpression;
import org.codehaus.groovy.ast.expr.PrefixExpression;
import org.codehaus.groovy.ast.expr.TernaryExpression;
import org.codehaus.groovy.ast.expr.TupleExpression;
import org.codehaus.groovy.ast.expr.VariableExpression;
import org.codehaus.groovy.ast.stmt.BlockStatement;
import org.codehaus.groovy.ast.stmt.ExpressionStatement;
import org.codehaus.groovy.ast.stmt.IfStatement;
import org.codehaus.groovy.ast.stmt.ReturnStatement;
import org.codehaus.groovy.ast.stmt.Statement;
import org.codehaus.groovy.ast.stmt.TryCatchStatement;
import org.codehaus.groovy.control.SourceUnit;
import org.codehaus.groovy.syntax.Types;
import org.jspecify.annotations.Nullable;

/** Reads from a Groovy script's tree what it does with {@code record}. */
final class GroovyUsageReader extends ClassCodeVisitorSupport {
  private static final List<String> PROPERTIES = Arrays.asList("vars", "transformerName");

  private final SourceUnit unit;
  private final ColumnUsage usage;
  private final Constants constants = new Constants();
  private final Set<Expression> unconditional = new HashSet<>();
  private int closureDepth;
  private boolean returnsOther;

  private GroovyUsageReader(SourceUnit unit, ColumnUsage usage) {
    this.unit = unit;
    this.usage = usage;
  }

  static void read(ClassNode rule, SourceUnit unit, ColumnUsage usage) {
    GroovyUsageReader reader = new GroovyUsageReader(unit, usage);
    MethodNode evaluate = rule.getDeclaredMethods("evaluate").get(0);
    evaluate.getCode().visit(reader.constants);
    boolean endsWithRecord = false;
    for (Statement statement : ((BlockStatement) evaluate.getCode()).getStatements()) {
      Expression value = valueOf(statement);
      endsWithRecord = value != null && isRecord(value);
      if (value != null) {
        reader.unconditional.add(value);
      }
    }
    evaluate.getCode().visit(reader);
    if (endsWithRecord && !reader.returnsOther) {
      usage.neverDrops();
    }
    if (rule.getInnerClasses().hasNext()) {
      usage.escapes();
    }
  }

  private static @Nullable Expression valueOf(Statement statement) {
    if (statement instanceof ReturnStatement) {
      return ((ReturnStatement) statement).getExpression();
    }
    return statement instanceof ExpressionStatement
        ? ((ExpressionStatement) statement).getExpression()
        : null;
  }

  private static boolean isRecord(Expression expression) {
    return expression instanceof VariableExpression
        && ((VariableExpression) expression).getName().equals("record");
  }

  @Override
  public void visitReturnStatement(ReturnStatement statement) {
    returnsOther |= closureDepth == 0 && !isRecord(statement.getExpression());
    visitResult(statement.getExpression());
  }

  @Override
  public void visitExpressionStatement(ExpressionStatement statement) {
    visitResult(statement.getExpression());
  }

  /** Returning the record does not count as passing it on. */
  private void visitResult(Expression result) {
    if (result.getClass() == TernaryExpression.class) {
      TernaryExpression choice = (TernaryExpression) result;
      choice.getBooleanExpression().visit(this);
      visitResult(choice.getTrueExpression());
      visitResult(choice.getFalseExpression());
    } else if (closureDepth > 0 || !isRecord(result)) {
      result.visit(this);
    }
  }

  @Override
  public void visitIfElse(IfStatement choice) {
    choice.getBooleanExpression().visit(this);
    usage.either(() -> choice.getIfBlock().visit(this), () -> choice.getElseBlock().visit(this));
  }

  @Override
  public void visitTryCatchFinally(TryCatchStatement attempt) {
    usage.either(
        () -> attempt.getTryStatement().visit(this),
        () -> attempt.getCatchStatements().forEach(handler -> handler.visit(this)));
    attempt.getResourceStatements().forEach(resource -> resource.visit(this));
    attempt.getFinallyStatement().visit(this);
  }

  @Override
  public void visitClosureExpression(ClosureExpression closure) {
    closureDepth++;
    super.visitClosureExpression(closure);
    closureDepth--;
  }

  @Override
  public void visitMethodCallExpression(MethodCallExpression call) {
    if (!isRecord(call.getObjectExpression()) || call.getMethodAsString() == null) {
      super.visitMethodCallExpression(call);
      return;
    }
    List<Expression> arguments = argumentsOf(call.getArguments());
    Expression first = arguments.isEmpty() ? call : constants.resolve(arguments.get(0));
    Object column =
        first instanceof ConstantExpression ? ((ConstantExpression) first).getValue() : null;
    String columnClass = arguments.size() == 2 ? classOf(constants.resolve(arguments.get(1))) : "";
    usage.call(call.getMethodAsString(), column, columnClass, unconditional.contains(call));
    call.getArguments().visit(this);
  }

  static List<Expression> argumentsOf(Expression arguments) {
    return arguments instanceof TupleExpression
        ? ((TupleExpression) arguments).getExpressions()
        : Collections.singletonList(arguments);
  }

  /** The class of a new Column; empty for a NULL, which fits any type. */
  private static String classOf(Expression value) {
    if (!(value instanceof ConstructorCallExpression)) {
      return "";
    }
    List<Expression> arguments = argumentsOf(((ConstructorCallExpression) value).getArguments());
    Expression content = arguments.isEmpty() ? ConstantExpression.NULL : arguments.get(0);
    if (content instanceof CastExpression) {
      content = ((CastExpression) content).getExpression();
    }
    return content instanceof ConstantExpression
            && ((ConstantExpression) content).isNullExpression()
        ? ""
        : value.getType().getNameWithoutPackage();
  }

  @Override
  public void visitConstructorCallExpression(ConstructorCallExpression call) {
    if (call.getType().getName().endsWith("Record")) {
      usage.escapes();
    }
    super.visitConstructorCallExpression(call);
  }

  @Override
  public void visitVariableExpression(VariableExpression variable) {
    if (isRecord(variable)) {
      usage.escapes();
      returnsOther = true;
    }
    // Fail the connect, not each row. In a closure, the delegate may supply any name.
    if (closureDepth == 0
        && variable.getAccessedVariable() instanceof DynamicVariable
        && !PROPERTIES.contains(variable.getName())) {
      addError("unknown variable or class \"" + variable.getName() + "\"", variable);
    }
  }

  @Override
  protected SourceUnit getSourceUnit() {
    return unit;
  }

  /** The local variables that are given a value once, where they are declared. */
  private static final class Constants extends CodeVisitorSupport {
    private final IdentityHashMap<Variable, Expression> initial = new IdentityHashMap<>();

    Expression resolve(Expression expression) {
      return expression instanceof VariableExpression
          ? initial.getOrDefault(
              ((VariableExpression) expression).getAccessedVariable(), expression)
          : expression;
    }

    @Override
    public void visitDeclarationExpression(DeclarationExpression declaration) {
      if (!declaration.isMultipleAssignmentDeclaration()) {
        initial.put(declaration.getVariableExpression(), declaration.getRightExpression());
      }
      declaration.getRightExpression().visit(this);
    }

    @Override
    public void visitBinaryExpression(BinaryExpression expression) {
      if (Types.isAssignment(expression.getOperation().getType())) {
        argumentsOf(expression.getLeftExpression()).forEach(this::changed);
      }
      super.visitBinaryExpression(expression);
    }

    @Override
    public void visitPostfixExpression(PostfixExpression expression) {
      changed(expression.getExpression());
    }

    @Override
    public void visitPrefixExpression(PrefixExpression expression) {
      changed(expression.getExpression());
    }

    private void changed(Expression target) {
      if (target instanceof VariableExpression) {
        initial.remove(((VariableExpression) target).getAccessedVariable());
      }
    }
  }
}

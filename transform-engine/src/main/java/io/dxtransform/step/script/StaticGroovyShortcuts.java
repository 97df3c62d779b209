package io.dxtransform.step.script;

import com.alibaba.datax.common.element.StringColumn;
import com.alibaba.datax.core.transport.transformer.GroovyTransformerStaticUtil;
import io.dxtransform.step.Md5Column;
import java.util.List;
import org.codehaus.groovy.ast.ClassCodeExpressionTransformer;
import org.codehaus.groovy.ast.ClassHelper;
import org.codehaus.groovy.ast.ClassNode;
import org.codehaus.groovy.ast.expr.BinaryExpression;
import org.codehaus.groovy.ast.expr.ConstructorCallExpression;
import org.codehaus.groovy.ast.expr.Expression;
import org.codehaus.groovy.ast.expr.MethodCallExpression;
import org.codehaus.groovy.ast.expr.StaticMethodCallExpression;
import org.codehaus.groovy.ast.tools.GeneralUtils;
import org.codehaus.groovy.control.SourceUnit;
import org.jspecify.annotations.Nullable;

/**
 * Gives a script that {@link StaticGroovyCheck} accepts quicker code with the same results.
 *
 * <pre>
 * phone.take(3) + '****'       phone.take(3).concat('****')
 * new StringColumn(md5(text))  Md5Column.of(text)
 * </pre>
 */
final class StaticGroovyShortcuts extends ClassCodeExpressionTransformer {
  /** Marks a {@code +} of two texts, neither of which can be null. */
  static final Object JOINS_TEXTS = new Object();

  private final SourceUnit unit;

  StaticGroovyShortcuts(SourceUnit unit) {
    this.unit = unit;
  }

  @Override
  public @Nullable Expression transform(@Nullable Expression expression) {
    Expression shortcut = expression == null ? null : shortcut(expression);
    if (shortcut == null) {
      return super.transform(expression);
    }
    shortcut.setSourcePosition(expression);
    return shortcut.transformExpression(this);
  }

  private static @Nullable Expression shortcut(Expression expression) {
    if (expression.getNodeMetaData(JOINS_TEXTS) != null) {
      BinaryExpression sum = (BinaryExpression) expression;
      MethodCallExpression call =
          GeneralUtils.callX(
              sum.getLeftExpression(), "concat", GeneralUtils.args(sum.getRightExpression()));
      call.setImplicitThis(false);
      return call;
    } else if (expression instanceof ConstructorCallExpression
        && is(expression.getType(), StringColumn.class)) {
      List<Expression> arguments =
          GroovyUsageReader.argumentsOf(((ConstructorCallExpression) expression).getArguments());
      if (arguments.size() == 1 && arguments.get(0) instanceof StaticMethodCallExpression) {
        StaticMethodCallExpression call = (StaticMethodCallExpression) arguments.get(0);
        if (is(call.getOwnerType(), GroovyTransformerStaticUtil.class)
            && call.getMethod().equals("md5")) {
          return GeneralUtils.callX(ClassHelper.make(Md5Column.class), "of", call.getArguments());
        }
      }
    }
    return null;
  }

  private static boolean is(ClassNode node, Class<?> type) {
    return node.getName().equals(type.getName());
  }

  @Override
  protected SourceUnit getSourceUnit() {
    return unit;
  }
}

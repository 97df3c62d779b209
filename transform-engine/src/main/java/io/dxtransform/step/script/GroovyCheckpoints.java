package io.dxtransform.step.script;

import io.dxtransform.rules.expression.Checkpoint;
import org.codehaus.groovy.ast.ClassCodeVisitorSupport;
import org.codehaus.groovy.ast.ClassHelper;
import org.codehaus.groovy.ast.ClassNode;
import org.codehaus.groovy.ast.MethodNode;
import org.codehaus.groovy.ast.expr.ClosureExpression;
import org.codehaus.groovy.ast.expr.MethodCallExpression;
import org.codehaus.groovy.ast.stmt.DoWhileStatement;
import org.codehaus.groovy.ast.stmt.ForStatement;
import org.codehaus.groovy.ast.stmt.Statement;
import org.codehaus.groovy.ast.stmt.WhileStatement;
import org.codehaus.groovy.ast.tools.GeneralUtils;
import org.codehaus.groovy.control.SourceUnit;

/** Puts a checkpoint at the top of every loop, closure and method of the script's own. */
final class GroovyCheckpoints extends ClassCodeVisitorSupport {
  private boolean added;

  boolean addedAny() {
    return added;
  }

  private Statement guarded(Statement body) {
    added = true;
    ClassNode owner = ClassHelper.make(Checkpoint.class);
    MethodCallExpression call = GeneralUtils.callX(GeneralUtils.classX(owner), "pass");
    call.setImplicitThis(false);
    call.setMethodTarget(owner.getMethods("pass").get(0));
    return GeneralUtils.block(GeneralUtils.stmt(call), body);
  }

  @Override
  public void visitWhileLoop(WhileStatement loop) {
    super.visitWhileLoop(loop);
    loop.setLoopBlock(guarded(loop.getLoopBlock()));
  }

  @Override
  public void visitDoWhileLoop(DoWhileStatement loop) {
    super.visitDoWhileLoop(loop);
    loop.setLoopBlock(guarded(loop.getLoopBlock()));
  }

  @Override
  public void visitForLoop(ForStatement loop) {
    super.visitForLoop(loop);
    loop.setLoopBlock(guarded(loop.getLoopBlock()));
  }

  @Override
  public void visitClosureExpression(ClosureExpression closure) {
    super.visitClosureExpression(closure);
    closure.setCode(guarded(closure.getCode()));
  }

  @Override
  public void visitMethod(MethodNode method) {
    super.visitMethod(method);
    if (method.getCode() != null && !method.getName().equals("evaluate")) {
      method.setCode(guarded(method.getCode()));
    }
  }

  @Override
  protected SourceUnit getSourceUnit() {
    throw new UnsupportedOperationException("this visitor reports no errors");
  }
}

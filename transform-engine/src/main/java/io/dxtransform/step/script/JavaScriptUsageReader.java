package io.dxtransform.step.script;

import io.dxtransform.step.usercode.ColumnUsage;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mozilla.javascript.CompilerEnvirons;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.Parser;
import org.mozilla.javascript.Token;
import org.mozilla.javascript.ast.AstNode;
import org.mozilla.javascript.ast.ConditionalExpression;
import org.mozilla.javascript.ast.ExpressionStatement;
import org.mozilla.javascript.ast.FunctionCall;
import org.mozilla.javascript.ast.FunctionNode;
import org.mozilla.javascript.ast.Name;
import org.mozilla.javascript.ast.NewExpression;
import org.mozilla.javascript.ast.NodeVisitor;
import org.mozilla.javascript.ast.NumberLiteral;
import org.mozilla.javascript.ast.PropertyGet;
import org.mozilla.javascript.ast.ReturnStatement;
import org.mozilla.javascript.ast.StringLiteral;

/** Reads from a JavaScript function's tree what it does with {@code record}. */
final class JavaScriptUsageReader implements NodeVisitor {
  private static final List<String> INDIRECT_ACCESS =
      Arrays.asList("arguments", "eval", "DefaultRecord");

  private final ColumnUsage usage = new ColumnUsage();
  private @Nullable FunctionNode function;
  private boolean returnsOther;
  private boolean returnsAtTop;

  static ColumnUsage read(String source, Context context) {
    CompilerEnvirons environment = new CompilerEnvirons();
    environment.initFromContext(context);
    JavaScriptUsageReader reader = new JavaScriptUsageReader();
    new Parser(environment).parse(source, JavaScript.FILE_NAME, 1).visit(reader);
    if (reader.returnsAtTop && !reader.returnsOther) {
      reader.usage.neverDrops();
    }
    return reader.usage;
  }

  private static boolean isRecord(@Nullable AstNode node) {
    return node instanceof Name && ((Name) node).getIdentifier().equals("record");
  }

  private boolean isTopLevel(AstNode statement) {
    return function != null && statement.getParent().equals(function.getBody());
  }

  private boolean isOwnReturn(AstNode node) {
    return node instanceof ReturnStatement && node.getEnclosingFunction().equals(function);
  }

  @Override
  public boolean visit(AstNode node) {
    if (function == null && node instanceof FunctionNode) {
      function = (FunctionNode) node;
    } else if (isOwnReturn(node)) {
      returnsOther |= !isRecord(((ReturnStatement) node).getReturnValue());
      returnsAtTop |= isTopLevel(node);
    } else if (node instanceof Name && INDIRECT_ACCESS.contains(((Name) node).getIdentifier())) {
      escapes();
    } else if (isRecord(node) && !node.getParent().equals(function)) {
      visitRecord(node);
    }
    return true;
  }

  private void visitRecord(AstNode record) {
    AstNode parent = record.getParent();
    if (parent instanceof PropertyGet
        && parent.getParent() instanceof FunctionCall
        && ((FunctionCall) parent.getParent()).getTarget().equals(parent)) {
      FunctionCall call = (FunctionCall) parent.getParent();
      List<AstNode> arguments = call.getArguments();
      usage.call(
          ((PropertyGet) parent).getProperty().getIdentifier(),
          arguments.isEmpty() ? null : constant(arguments.get(0)),
          arguments.size() == 2 ? classOf(arguments.get(1)) : "",
          call.getParent() instanceof ExpressionStatement && isTopLevel(call.getParent()));
      return;
    }
    while (parent instanceof ConditionalExpression) {
      parent = parent.getParent();
    }
    if (!isOwnReturn(parent)) {
      escapes();
    }
  }

  private void escapes() {
    usage.escapes();
    returnsOther = true;
  }

  private static @Nullable Object constant(AstNode node) {
    if (node instanceof NumberLiteral) {
      return (int) ((NumberLiteral) node).getNumber();
    }
    return node instanceof StringLiteral ? ((StringLiteral) node).getValue() : null;
  }

  /** The class of a new Column; empty for a NULL, which fits any type. */
  private static String classOf(AstNode value) {
    if (!(value instanceof NewExpression)) {
      return "";
    }
    List<AstNode> arguments = ((NewExpression) value).getArguments();
    return arguments.isEmpty() || arguments.get(0).getType() == Token.NULL
        ? ""
        : ((NewExpression) value).getTarget().toSource();
  }
}

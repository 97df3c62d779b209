package io.dxtransform.step.script;

import com.alibaba.datax.common.element.BoolColumn;
import com.alibaba.datax.common.element.BytesColumn;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.LongColumn;
import com.alibaba.datax.common.element.StringColumn;
import com.alibaba.datax.common.exception.DataXException;
import com.alibaba.datax.core.transport.transformer.GroovyTransformerStaticUtil;
import io.dxtransform.rules.expression.Checkpoint;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.StepContext;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.plugins.ScriptImports;
import io.dxtransform.step.usercode.ColumnUsage;
import io.dxtransform.step.usercode.ContextLoader;
import io.dxtransform.step.usercode.Declarations;
import io.dxtransform.step.usercode.Evaluator;
import io.dxtransform.step.usercode.RecordView;
import io.dxtransform.step.usercode.UserCodeStep;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.mozilla.javascript.Context;
import org.mozilla.javascript.ContextFactory;
import org.mozilla.javascript.Function;
import org.mozilla.javascript.NativeJavaClass;
import org.mozilla.javascript.NativeObject;
import org.mozilla.javascript.RhinoException;
import org.mozilla.javascript.Script;
import org.mozilla.javascript.Scriptable;
import org.mozilla.javascript.ScriptableObject;
import org.mozilla.javascript.WrappedException;
import org.mozilla.javascript.Wrapper;

/** {@code dx_javascript}: the body of a function, compiled by Rhino. */
public final class JavaScript {
  static final String FILE_NAME = "dx_javascript.js";
  private static final ContextFactory CONTEXTS = new Contexts();

  private static final List<Class<?>> KNOWN_CLASSES =
      Arrays.asList(
          StringColumn.class,
          BoolColumn.class,
          DateColumn.class,
          BytesColumn.class,
          DataXException.class);

  private final Script script;
  private final ColumnUsage usage;

  private JavaScript(ScriptSource code) {
    String source = "(function (record) {" + code.text + "\n})";
    try (Context context = CONTEXTS.enterContext()) {
      script = context.compileString(source, FILE_NAME, 1, null);
      usage = JavaScriptUsageReader.read(source, context);
    } catch (RhinoException e) {
      throw code.error(e.lineNumber(), e.details());
    }
  }

  public static StepDefinition define(RulesNode parameter, StepContext context) {
    Declarations declarations =
        Declarations.strict(parameter, "code", "codeFile", "reads", "writes");
    ScriptSource code = ScriptSource.of(parameter, context);
    JavaScript script =
        context.shared(
            code.place,
            code.text,
            JavaScript.class,
            () -> ContextLoader.with(ContextLoader.engine(), () -> new JavaScript(code)));
    Map<String, Object> vars = context.scriptVariables(code.text, code.place);
    ClassLoader imports = ScriptImports.of(context, code.place);
    return new UserCodeStep(
        "dx_javascript",
        declarations,
        script.usage,
        0,
        column -> script.instance(code, vars, imports));
  }

  private Evaluator instance(ScriptSource code, Map<String, Object> vars, ClassLoader imports) {
    try (Context context = CONTEXTS.enterContext()) {
      context.setApplicationClassLoader(imports);
      Scriptable scope = context.initStandardObjects();
      for (Class<?> type : KNOWN_CLASSES) {
        scope.put(type.getSimpleName(), scope, new NativeJavaClass(scope, type));
      }
      for (Class<?> type : Arrays.asList(LongColumn.class, DoubleColumn.class)) {
        scope.put(type.getSimpleName(), scope, new JavaScriptColumn(scope, type));
      }
      Scriptable helpers = new NativeJavaClass(scope, GroovyTransformerStaticUtil.class);
      scope.put("md5", scope, helpers.get("md5", helpers));
      scope.put("sha1", scope, helpers.get("sha1", helpers));
      scope.put("vars", scope, toObject(vars, context, scope));
      return new Instance(context, scope, (Function) script.exec(context, scope));
    } catch (RhinoException | ClassCastException e) {
      throw code.error(1, "the script has a surplus closing brace");
    }
  }

  private static Scriptable toObject(Map<?, ?> map, Context context, Scriptable scope) {
    NativeObject object = (NativeObject) context.newObject(scope);
    map.forEach(
        (name, value) ->
            object.defineProperty(
                name.toString(),
                value instanceof Map ? toObject((Map<?, ?>) value, context, scope) : value,
                ScriptableObject.READONLY));
    return object;
  }

  private static final class Instance implements Evaluator {
    private final Context context;
    private final Scriptable scope;
    private final Function function;

    Instance(Context context, Scriptable scope, Function function) {
      this.context = context;
      this.scope = scope;
      this.function = function;
    }

    @Override
    public @Nullable Object evaluate(RecordView record) {
      try (Context entered = CONTEXTS.enterContext(context)) {
        Object[] arguments = {Context.javaToJS(record, scope)};
        Object result =
            Checkpoint.guard(
                record::checkRunning, () -> function.call(entered, scope, scope, arguments));
        return result instanceof Wrapper ? ((Wrapper) result).unwrap() : result;
      } catch (WrappedException e) {
        Throwable cause = e.getWrappedException();
        throw cause instanceof RuntimeException ? (RuntimeException) cause : e;
      }
    }

    @Override
    public int lineOf(Throwable failure) {
      return ScriptSource.lineIn(failure, frame -> FILE_NAME.equals(frame.getFileName()));
    }
  }

  private static final class Contexts extends ContextFactory {
    private static final int INSTRUCTIONS_PER_CHECK = 10_000;

    Contexts() {
      initApplicationClassLoader(ContextLoader.engine());
    }

    @Override
    protected Context makeContext() {
      Context context = super.makeContext();
      context.setLanguageVersion(Context.VERSION_ES6);
      context.setOptimizationLevel(9);

      context.setInstructionObserverThreshold(INSTRUCTIONS_PER_CHECK);
      context.getWrapFactory().setJavaPrimitiveWrap(false);
      return context;
    }

    @Override
    protected void observeInstructionCount(Context context, int instructions) {
      Checkpoint.pass();
    }
  }
}

package io.dxtransform.step.script;

import com.alibaba.datax.common.element.Record;
import io.dxtransform.rules.expression.Checkpoint;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.step.StepContext;
import io.dxtransform.step.StepDefinition;
import io.dxtransform.step.Unloadable;
import io.dxtransform.step.plugins.ScriptImports;
import io.dxtransform.step.usercode.ContextLoader;
import io.dxtransform.step.usercode.Declarations;
import io.dxtransform.step.usercode.Evaluator;
import io.dxtransform.step.usercode.RecordView;
import io.dxtransform.step.usercode.UserCodeStep;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.codehaus.groovy.reflection.ClassInfo;
import org.codehaus.groovy.runtime.InvokerHelper;
import org.jspecify.annotations.Nullable;

/** {@code dx_groovy}: the body of a DataX Transformer's {@code evaluate} method. */
public final class GroovyScript implements Unloadable {
  private static final Object[] NO_PARAS = {};

  /** A method's body cannot hold imports, so those at the top of the script are moved out. */
  private static final Pattern LEADING_IMPORT =
      Pattern.compile("\\G((?:\\s|//[^\\n]*+|/\\*(?s:.*?)\\*/|;)*+)(import\\s[^;\\r\\n/]++)");

  private static final String OPENING =
      "import static com.alibaba.datax.core.transport.transformer.GroovyTransformerStaticUtil.*;"
          + "import com.alibaba.datax.common.element.*;"
          + "import com.alibaba.datax.common.element.Record;"
          + "import com.alibaba.datax.common.exception.DataXException;"
          + "import com.alibaba.datax.transformer.Transformer;"
          + "class RULE extends io.dxtransform.step.script.GroovyRule {"
          + "Record evaluate(Record record, Object... paras) {";

  private final GroovyCompiler compiled;

  private GroovyScript(ScriptSource code, String source, ClassLoader imports) {
    compiled = GroovyCompiler.compile(code, source, imports, true);
  }

  public static StepDefinition define(RulesNode given, StepContext context) {
    // DataX reads no index for a script, so a job may hold any.
    RulesNode parameter = given.inJob() ? given.without("columnIndex") : given;
    Declarations declarations =
        Declarations.strict(parameter, "code", "codeFile", "extraPackage", "reads", "writes");
    ScriptSource code = ScriptSource.of(parameter, context);
    String source = source(code.text, parameter.items("extraPackage"));
    ClassLoader imports = ScriptImports.of(context, code.place);
    GroovyScript script =
        context.shared(
            code.place,
            Arrays.asList(source, imports.getParent()),
            GroovyScript.class,
            () ->
                ContextLoader.with(
                    ContextLoader.engine(), () -> new GroovyScript(code, source, imports)));
    Map<String, Object> vars = context.scriptVariables(code.text, code.place);
    return new UserCodeStep(
        "dx_groovy", declarations, script.compiled.usage, 0, column -> script.instance(code, vars));
  }

  /** All that precedes the script shares its first line, so that lines keep their numbers. */
  private static String source(String code, List<RulesNode> extraPackage) {
    StringBuffer imports = new StringBuffer();
    for (RulesNode item : extraPackage) {
      String text = item.isNull() ? "" : item.text().trim().replaceAll("\\s*[\r\n]\\s*", ";");
      if (!text.isEmpty()) {
        imports.append(text.startsWith("import ") ? "" : "import ").append(text).append(';');
      }
    }
    StringBuffer body = new StringBuffer();
    Matcher leading = LEADING_IMPORT.matcher(code);
    while (leading.find()) {
      imports.append(leading.group(2)).append(';');
      leading.appendReplacement(body, "$1");
    }
    return imports + OPENING + leading.appendTail(body) + "\n}}";
  }

  private Evaluator instance(ScriptSource code, Map<String, Object> vars) {
    GroovyRule rule;
    try {
      rule = ContextLoader.with(compiled.loader, compiled::newInstance);
    } catch (ReflectiveOperationException | LinkageError e) {
      throw code.error(1, "the script cannot start: " + e);
    }
    rule.connect(vars);
    boolean loops = compiled.checkpoints.addedAny();
    return new Evaluator() {
      @Override
      public @Nullable Object evaluate(RecordView record) {
        return loops ? Checkpoint.guard(record::checkRunning, () -> run(record)) : run(record);
      }

      /** A plain script calls no library that would look for its parts in the host. */
      private @Nullable Record run(Record record) {
        return compiled.isStatic()
            ? rule.evaluate(record, NO_PARAS)
            : ContextLoader.<@Nullable Record, RuntimeException>with(
                compiled.loader, () -> rule.evaluate(record, NO_PARAS));
      }

      @Override
      public int lineOf(Throwable failure) {
        return ScriptSource.lineIn(
            failure, frame -> GroovyCompiler.FILE_NAME.equals(frame.getFileName()));
      }
    };
  }

  /** Groovy and java.beans remember every class that they have seen, and so its loader. */
  @Override
  public void unload() {
    for (Class<?> loaded : compiled.loader.getLoadedClasses()) {
      InvokerHelper.removeClass(loaded);
      ClassInfo.remove(loaded);
    }
  }
}

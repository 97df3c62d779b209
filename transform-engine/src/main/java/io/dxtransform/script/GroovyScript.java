package io.dxtransform.script;

import groovy.lang.GroovyClassLoader;
import io.dxtransform.config.Node;
import io.dxtransform.custom.ContextLoader;
import io.dxtransform.custom.CustomStep;
import io.dxtransform.custom.Declarations;
import io.dxtransform.custom.Evaluator;
import io.dxtransform.custom.Footprint;
import io.dxtransform.custom.RecordView;
import io.dxtransform.expression.Checkpoint;
import io.dxtransform.step.Definition;
import io.dxtransform.step.Retirable;
import io.dxtransform.step.Surroundings;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.codehaus.groovy.ast.ClassNode;
import org.codehaus.groovy.classgen.GeneratorContext;
import org.codehaus.groovy.control.CompilationFailedException;
import org.codehaus.groovy.control.CompilePhase;
import org.codehaus.groovy.control.CompilerConfiguration;
import org.codehaus.groovy.control.MultipleCompilationErrorsException;
import org.codehaus.groovy.control.SourceUnit;
import org.codehaus.groovy.control.customizers.CompilationCustomizer;
import org.codehaus.groovy.reflection.ClassInfo;
import org.codehaus.groovy.runtime.InvokerHelper;
import org.codehaus.groovy.syntax.SyntaxException;
import org.jspecify.annotations.Nullable;

/** {@code dx_groovy}: a script compiled to a class, in a loader of its own. */
public final class GroovyScript implements Retirable {
  static final String CLASS_NAME = "RULE";
  private static final String FILE_NAME = "dx_groovy.groovy";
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
          + "class RULE extends io.dxtransform.script.GroovyRule {"
          + "Record evaluate(Record record, Object... paras) {";

  private final Footprint footprint = new Footprint();
  private final GroovyCheckpoints checkpoints = new GroovyCheckpoints();
  private final GroovyClassLoader loader;
  private final Class<? extends GroovyRule> type;

  private GroovyScript(Code code, String source) {
    CompilerConfiguration configuration = new CompilerConfiguration();
    configuration.setTargetBytecode(CompilerConfiguration.JDK8);
    configuration.setDisabledGlobalASTTransformations(
        Collections.singleton("groovy.grape.GrabAnnotationTransformation"));
    configuration.addCompilationCustomizers(
        new CompilationCustomizer(CompilePhase.CANONICALIZATION) {
          @Override
          public void call(SourceUnit unit, GeneratorContext context, ClassNode node) {
            if (node.getName().equals(CLASS_NAME)) {
              GroovyFootprint.read(node, unit, footprint);
            }
            checkpoints.visitClass(node);
          }
        });
    loader = new GroovyClassLoader(ContextLoader.engine(), configuration);
    // Otherwise every unknown class name is looked for as a source file on the class path.
    loader.setResourceLoader(name -> null);
    try {
      Class<?> compiled = loader.parseClass(source, FILE_NAME);
      type = compiled.asSubclass(GroovyRule.class);
    } catch (CompilationFailedException e) {
      SyntaxException first =
          e instanceof MultipleCompilationErrorsException
              ? ((MultipleCompilationErrorsException) e).getErrorCollector().getSyntaxError(0)
              : null;
      throw first == null
          ? code.error(1, String.valueOf(e.getMessage()))
          : code.error(first.getLine(), first.getOriginalMessage());
    }
  }

  public static Definition define(Node parameter, Surroundings surroundings) {
    Declarations declarations =
        Declarations.strict(parameter, "code", "codeFile", "extraPackage", "reads", "writes");
    Code code = Code.of(parameter, surroundings);
    String source = source(code.text, parameter.items("extraPackage"));
    GroovyScript script =
        surroundings.shared(
            code.place,
            source,
            GroovyScript.class,
            () -> ContextLoader.with(ContextLoader.engine(), () -> new GroovyScript(code, source)));
    Map<String, Object> vars = surroundings.templates().variables().asMap();
    return new CustomStep(
        "dx_groovy", declarations, script.footprint, 0, () -> script.instance(code, vars));
  }

  /** All that precedes the script shares its first line, so that lines keep their numbers. */
  private static String source(String code, List<Node> extraPackage) {
    StringBuffer imports = new StringBuffer();
    for (Node item : extraPackage) {
      String text = item.text().trim().replaceAll("[\r\n]+", ";");
      imports.append(text.isEmpty() || text.startsWith("import ") ? "" : "import ");
      imports.append(text).append(';');
    }
    StringBuffer body = new StringBuffer();
    Matcher leading = LEADING_IMPORT.matcher(code);
    while (leading.find()) {
      imports.append(leading.group(2)).append(';');
      leading.appendReplacement(body, "$1");
    }
    return imports + OPENING + leading.appendTail(body) + "\n}}";
  }

  private Evaluator instance(Code code, Map<String, Object> vars) {
    GroovyRule rule;
    try {
      rule = ContextLoader.with(loader, () -> type.getConstructor().newInstance());
    } catch (ReflectiveOperationException | LinkageError e) {
      throw code.error(1, "the script cannot start: " + e);
    }
    rule.connect(vars);
    boolean loops = checkpoints.addedAny();
    return new Evaluator() {
      @Override
      public @Nullable Object evaluate(RecordView record) {
        return loops
            ? Checkpoint.guard(record::checkRunning, () -> rule.evaluate(record, NO_PARAS))
            : rule.evaluate(record, NO_PARAS);
      }

      @Override
      public int lineOf(Throwable failure) {
        return Code.lineIn(failure, frame -> FILE_NAME.equals(frame.getFileName()));
      }
    };
  }

  /** Groovy and java.beans remember every class that they have seen, and so its loader. */
  @Override
  public void retire() {
    for (Class<?> loaded : loader.getLoadedClasses()) {
      InvokerHelper.removeClass(loaded);
      ClassInfo.remove(loaded);
    }
  }
}

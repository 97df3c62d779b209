package io.dxtransform.step.script;

import groovy.lang.GroovyClassLoader;
import groovy.transform.CompileStatic;
import io.dxtransform.step.usercode.ColumnUsage;
import java.util.Collections;
import java.util.Objects;
import org.codehaus.groovy.ast.ClassNode;
import org.codehaus.groovy.classgen.GeneratorContext;
import org.codehaus.groovy.control.CompilationFailedException;
import org.codehaus.groovy.control.CompilePhase;
import org.codehaus.groovy.control.CompilerConfiguration;
import org.codehaus.groovy.control.MultipleCompilationErrorsException;
import org.codehaus.groovy.control.SourceUnit;
import org.codehaus.groovy.control.customizers.ASTTransformationCustomizer;
import org.codehaus.groovy.control.customizers.CompilationCustomizer;
import org.codehaus.groovy.syntax.SyntaxException;
import org.codehaus.groovy.transform.stc.StaticTypeCheckingSupport;
import org.jspecify.annotations.Nullable;

/** One compilation of a Groovy script, in a class loader of its own. */
final class GroovyCompiler {
  static final String FILE_NAME = "dx_groovy.groovy";

  final ColumnUsage usage = new ColumnUsage();
  final GroovyCheckpoints checkpoints = new GroovyCheckpoints();
  final GroovyClassLoader loader;
  private @Nullable Class<?> compiled;
  private boolean plain;

  private GroovyCompiler(ClassLoader imports, boolean tryStatic) {
    CompilerConfiguration configuration = new CompilerConfiguration();
    configuration.setTargetBytecode(CompilerConfiguration.JDK8);
    configuration.setDisabledGlobalASTTransformations(
        Collections.singleton("groovy.grape.GrabAnnotationTransformation"));
    configuration.addCompilationCustomizers(
        new CompilationCustomizer(CompilePhase.CANONICALIZATION) {
          @Override
          public void call(SourceUnit unit, GeneratorContext context, ClassNode node) {
            if (node.getName().equals("RULE")) {
              GroovyUsageReader.read(node, unit, usage);
              plain = tryStatic && StaticGroovyCheck.accepts(node);
              if (plain) {
                new StaticGroovyShortcuts(unit).visitClass(node);
              }
            }
            checkpoints.visitClass(node);
          }
        },
        new CompilationCustomizer(CompilePhase.INSTRUCTION_SELECTION) {
          @Override
          public void call(SourceUnit unit, GeneratorContext context, ClassNode node) {
            if (plain) {
              // Even static code casts through invokedynamic, which is slow for null values.
              unit.getConfiguration()
                  .getOptimizationOptions()
                  .put(CompilerConfiguration.INVOKEDYNAMIC, false);
              new ASTTransformationCustomizer(CompileStatic.class).call(unit, context, node);
            }
          }
        });
    loader = new GroovyClassLoader(imports, configuration);
    // Otherwise every unknown class name is looked for as a source file on the class path.
    loader.setResourceLoader(name -> null);
  }

  /** The source is the code as the body of a method of the class RULE. */
  static GroovyCompiler compile(
      ScriptSource code, String source, ClassLoader imports, boolean tryStatic) {
    GroovyCompiler compiler = new GroovyCompiler(imports, tryStatic);
    try {
      compiler.compiled = compiler.loader.parseClass(source, FILE_NAME);
      return compiler;
    } catch (CompilationFailedException e) {
      if (compiler.plain) {
        return compile(code, source, imports, false);
      }
      SyntaxException first =
          e instanceof MultipleCompilationErrorsException
              ? ((MultipleCompilationErrorsException) e).getErrorCollector().getSyntaxError(0)
              : null;
      throw first == null
          ? code.error(1, String.valueOf(e.getMessage()))
          : code.error(first.getLine(), first.getOriginalMessage());
    } finally {
      if (compiler.plain) {
        // The type checker keeps a megabyte for each loader that it has seen.
        StaticTypeCheckingSupport.clearExtensionMethodCache(compiler.loader);
      }
    }
  }

  boolean isStatic() {
    return plain;
  }

  GroovyRule newInstance() throws ReflectiveOperationException {
    return (GroovyRule) Objects.requireNonNull(compiled).getConstructor().newInstance();
  }
}

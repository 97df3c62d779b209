package io.dxtransform.rules.expression;

import com.googlecode.aviator.AviatorEvaluator;
import com.googlecode.aviator.AviatorEvaluatorInstance;
import com.googlecode.aviator.EvalMode;
import com.googlecode.aviator.Expression;
import com.googlecode.aviator.Feature;
import com.googlecode.aviator.Options;
import io.dxtransform.rules.json.ConfigException;
import io.dxtransform.rules.json.RulesNode;
import io.dxtransform.rules.json.Suggestions;
import io.dxtransform.value.BadValue;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Aviator as the rules use it: exact decimals, and the functions {@code s.*} and {@code util.*}.
 */
public final class Aviator {

  /**
   * As many digits as MySQL's widest decimal. Only a longer result, such as a third, is rounded.
   */
  private static final MathContext DIGITS = new MathContext(65, RoundingMode.HALF_UP);

  private static final Pattern LINE = Pattern.compile("lineNumber: (\\d+)");

  private Aviator() {}

  /** Generates a class for each expression, which pays off over many rows. */
  private static final class Compiler {
    static final AviatorEvaluatorInstance ENGINE = newEngine(EvalMode.ASM);
  }

  private static final class Interpreter {
    static final AviatorEvaluatorInstance ENGINE = newEngine(EvalMode.INTERPRETER);
  }

  private static AviatorEvaluatorInstance newEngine(EvalMode mode) {
    AviatorEvaluatorInstance engine = AviatorEvaluator.newInstance(mode);
    engine.setOption(Options.ALWAYS_PARSE_FLOATING_POINT_NUMBER_INTO_DECIMAL, true);
    engine.setOption(Options.MATH_CONTEXT, DIGITS);
    engine.setOption(Options.USE_USER_ENV_AS_TOP_ENV_DIRECTLY, false);
    // The names inside "#{...}" could not be checked at connect.
    engine.disableFeature(Feature.StringInterpolation);
    StaticFunction.register(engine, "s", StringUtils.class);
    StaticFunction.register(engine, "util", DateFunctions.class);
    StoppableLoop.register(engine);
    return engine;
  }

  /** Whether a step's expression can call a function of this name. */
  public static boolean isFunction(String name) {
    return Compiler.ENGINE.containsFunction(name);
  }

  /** Compiles a step's expression. The function makes the error for a line and a cause. */
  public static Expression compile(
      String code, BiFunction<Integer, String, ConfigException> errorAt) {
    return compile(Compiler.ENGINE, code, errorAt);
  }

  private static Expression compile(
      AviatorEvaluatorInstance engine,
      String code,
      BiFunction<Integer, String, ConfigException> errorAt) {
    Expression expression;
    try {
      expression = engine.compile(code, false);
    } catch (RuntimeException | StackOverflowError e) {
      String message = String.valueOf(e.getMessage());
      Matcher line = LINE.matcher(message);
      throw errorAt.apply(
          line.find() ? Integer.parseInt(line.group(1)) : 1,
          message.split("( at \\d+)?, lineNumber|\n", -1)[0]);
    }
    for (String function : expression.getFunctionNames()) {
      boolean local = Pattern.compile("(fn|let)\\s+\\Q" + function + "\\E\\b").matcher(code).find();
      if (!local && !engine.containsFunction(function)) {
        String before = code.substring(0, Math.max(0, code.indexOf(function)));
        throw errorAt.apply(
            1 + StringUtils.countMatches(before, '\n'),
            "unknown function \""
                + function
                + "\""
                + Suggestions.suggest(function, new TreeSet<>(engine.getFuncMap().keySet())));
      }
    }
    return expression;
  }

  /** The text that a {@code ${...}} stands for. */
  static String evaluate(String code, Variables variables, RulesNode place) {
    Expression expression =
        compile(Interpreter.ENGINE, code, (line, cause) -> place.error("in ${...}: " + cause));
    Map<String, Object> scope = new HashMap<>();
    for (String name : expression.getVariableFullNames()) {
      scope.put(name, variables.require(name, place));
    }
    String text;
    try {
      text = JavaValues.toColumn(expression.execute(scope)).asString();
    } catch (RuntimeException e) {
      // Aviator's messages quote the variables, which may be secret.
      String cause = e instanceof BadValue ? e.getMessage() : e.getClass().getSimpleName();
      throw place.error("${" + code + "} cannot be evaluated: " + cause);
    }
    if (text == null) {
      throw place.error("${" + code + "} is nil");
    }
    return text;
  }
}

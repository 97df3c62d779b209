package io.dxtransform.expression;

import com.googlecode.aviator.AviatorEvaluator;
import com.googlecode.aviator.AviatorEvaluatorInstance;
import com.googlecode.aviator.Expression;
import com.googlecode.aviator.Options;
import io.dxtransform.config.Node;
import java.util.HashMap;
import org.apache.commons.lang3.StringUtils;

/** Aviator as the rules use it: exact decimals, and the functions {@code s.*} and {@code util.*}. */
public final class Aviator {
  private static final AviatorEvaluatorInstance ENGINE = newEngine();

  private Aviator() {}

  private static AviatorEvaluatorInstance newEngine() {
    AviatorEvaluatorInstance engine = AviatorEvaluator.newInstance();
    engine.setOption(Options.ALWAYS_PARSE_FLOATING_POINT_NUMBER_INTO_DECIMAL, true);
    try {
      engine.addStaticFunctions("s", StringUtils.class);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    return engine;
  }

  static String evaluate(String code, Variables variables, Node place) {
    try {
      Expression expression = ENGINE.compile(code, false);
      return String.valueOf(expression.execute(new HashMap<>(variables.asMap())));
    } catch (RuntimeException e) {
      throw place.error("the expression cannot be evaluated");
    }
  }
}

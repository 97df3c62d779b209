package io.dxtransform.step.script;

import com.alibaba.datax.transformer.Transformer;
import java.util.Collections;
import java.util.Map;

/** The class that a Groovy script is the {@code evaluate} method of. */
public abstract class GroovyRule extends Transformer {
  private Map<String, Object> vars = Collections.emptyMap();

  /** The connection's variables, which a script knows as {@code vars}. */
  public final Map<String, Object> getVars() {
    return vars;
  }

  final void connect(Map<String, Object> variables) {
    vars = variables;
  }
}

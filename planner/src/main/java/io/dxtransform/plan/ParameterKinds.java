package io.dxtransform.plan;

import io.dxtransform.syntax.Operand;
import java.util.Set;

/** What a plan may depend on of the values that a client binds. */
public interface ParameterKinds {
  /** What is bound to the parameter of a number, as far as comparing a column with it goes. */
  Operand operand(int number);

  /**
   * The source's types that the client named for them, any of which may be a domain with checks.
   */
  Set<String> typeNames();
}

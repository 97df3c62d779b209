package io.dxtransform.calcite.function;

import io.dxtransform.calcite.value.Domain;
import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/** One signature of a function, with the code that computes it. */
public final class ScalarFunction {
  /** Computes a result from arguments, none of which is NULL. */
  interface Formula {
    @Nullable Object apply(Object[] arguments) throws SQLException;
  }

  /** Computes a result from any arguments. */
  interface NullableFormula {
    @Nullable Object apply(@Nullable Object[] arguments) throws SQLException;
  }

  private final List<Domain> parameters;
  private final Domain result;
  private final NullableFormula body;

  /** An overload that gives NULL for a NULL argument. */
  @SuppressWarnings("NullAway") // The array has just been seen to hold no null.
  ScalarFunction(List<Domain> parameters, Domain result, Formula body) {
    this(a -> ArrayUtils.contains(a, null) ? null : body.apply(a), parameters, result);
  }

  private ScalarFunction(NullableFormula body, List<Domain> parameters, Domain result) {
    this.parameters = parameters;
    this.result = result;
    this.body = body;
  }

  static ScalarFunction takingNulls(List<Domain> parameters, Domain result, NullableFormula body) {
    return new ScalarFunction(body, parameters, result);
  }

  /** The domains to which the caller casts the arguments. */
  public List<Domain> parameters() {
    return parameters;
  }

  public Domain result() {
    return result;
  }

  public @Nullable Object apply(@Nullable Object[] arguments) throws SQLException {
    try {
      return body.apply(arguments);
    } catch (ArithmeticException | DateTimeException e) {
      throw SqlState.OUT_OF_RANGE.error("A result is out of range for type " + result + ".");
    }
  }

  /** Whether the arguments widen to the parameters, or are text that may be read as them. */
  boolean accepts(List<Domain> arguments, boolean readsText) {
    if (arguments.size() != parameters.size()) {
      return false;
    }
    for (int i = 0; i < arguments.size(); i++) {
      Domain given = arguments.get(i);
      Domain wanted = parameters.get(i);
      boolean widens = wanted == Domain.REAL ? given == wanted : given.widensTo(wanted);
      if (!widens && !(readsText && given == Domain.TEXT)) {
        return false;
      }
    }
    return true;
  }
}

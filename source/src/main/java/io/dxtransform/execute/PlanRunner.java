package io.dxtransform.execute;

import io.dxtransform.result.Description;
import io.dxtransform.result.ParameterTypes;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries out one plan, as often as it is asked to. It holds nothing of any one execution. */
public interface PlanRunner {
  Outcome execute(Request request) throws SQLException;

  /**
   * Does all that comes before a rewritten plan's own SQL, for a caller that sends that SQL itself:
   * it scans for dirty rows, fills the stages, and sends ahead those that must go ahead.
   */
  default Stages fill(Request request) throws SQLException {
    throw new UnsupportedOperationException();
  }

  /** The result's metadata, without reading a row; null if there is no result. */
  @Nullable Description describe(Request request) throws SQLException;

  ParameterTypes parameters(Request request) throws SQLException;

  /** The route, where each step runs and why, and the SQL sent. */
  List<String> explain(Request request) throws SQLException;
}

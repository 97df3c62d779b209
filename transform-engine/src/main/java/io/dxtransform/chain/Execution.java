package io.dxtransform.chain;

import java.sql.SQLException;
import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/** What the runs of one statement share: the error limit, the speed cap and the order to stop. */
public interface Execution {
  /** Makes every run fail with this error, also in the middle of a script. Any thread may call. */
  void stop(SQLException reason);

  /** Throws the reason if the statement was stopped. */
  void checkRunning() throws SQLException;

  /** Adds rows that the source kept by itself, which the limit's percentage counts. */
  void countKeptBySource(long rows);

  /** Waits as long as the speed cap asks after one more row of this size went to the client. */
  void pace(long bytes) throws SQLException;

  /** Applies the limit's percentage at the end of the result, after the runs have closed. */
  void finish() throws SQLException;

  /** The one warning about lost dirty rows, if the rules ask for it and any were lost. */
  @Nullable SQLWarning warning();
}

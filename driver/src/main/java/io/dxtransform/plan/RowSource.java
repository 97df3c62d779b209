package io.dxtransform.plan;

import io.dxtransform.memory.MemoryReservation;
import io.dxtransform.scan.KeptRows;
import java.sql.SQLException;

/** Where the rows that a chain turns into a stage come from. */
public interface RowSource {
  KeptRows open(Request request, MemoryReservation memory) throws SQLException;

  /** The query, for a plan. */
  String show(Request request) throws SQLException;
}

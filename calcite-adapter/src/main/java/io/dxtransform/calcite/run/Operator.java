package io.dxtransform.calcite.run;

import java.sql.SQLException;

/** A part of a plan. It is immutable, so that statements can share it. */
public interface Operator {
  RowStream open(QueryContext context, ScanHints hints) throws SQLException;
}

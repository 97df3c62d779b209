package io.dxtransform.rewrite;

import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.Request;
import java.sql.SQLException;
import java.util.List;

/** What takes one protected table's place, with the account that EXPLAIN gives of it. */
interface Subquery {
  Sql sql();

  List<String> explain(Request request) throws SQLException;
}

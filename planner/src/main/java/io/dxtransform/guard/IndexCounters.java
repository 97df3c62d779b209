package io.dxtransform.guard;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * DBeaver lists a table's indexes with how often each was scanned. That counter can tell of hidden
 * rows, so the query gets the 0 of a new copy in place of a refusal.
 *
 * <pre>
 * pg_catalog.pg_stat_get_numscans(i.indexrelid) AS index_num_scans
 * 0::int8 AS index_num_scans
 * </pre>
 */
final class IndexCounters {
  private IndexCounters() {}

  static Tokens zeroed(Tokens tokens, Dialect dialect) throws SQLException {
    for (int at = 0; at < tokens.size() && dialect.has(Trait.INDEX_COUNTERS); at++) {
      int open = at + 3;
      int close = tokens.partner(open);
      if (tokens.get(at).is("PG_CATALOG")
          && close == open + 4
          && tokens
              .text(new Span(at + 1, close + 1))
              .matches("\\.pg_stat_get_numscans\\(\\w+\\.indexrelid\\)")) {
        List<Token> zeroed = new ArrayList<>(tokens.slice(0, at));
        zeroed.addAll(Lexer.read(" 0::int8", dialect));
        zeroed.addAll(tokens.slice(close + 1, tokens.size()));
        return new Tokens(zeroed);
      }
    }
    return tokens;
  }
}

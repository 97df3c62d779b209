package io.dxtransform.guard;

import io.dxtransform.chain.RowCondition;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Relation;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.source.Source;
import io.dxtransform.source.SourceCondition;
import io.dxtransform.source.SourceTable;
import io.dxtransform.source.StoredSql;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Outline;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Reads views' definitions and {@code dx_where} conditions for a source. */
public final class StoredSqlReader implements StoredSql {
  @Override
  public List<List<String>> namesIn(Relation view, Dialect dialect) {
    try {
      return Outline.of(new Tokens(Lexer.read(view.detail(), dialect, false)), dialect)
          .items()
          .stream()
          .filter(item -> item.cte() == null)
          .map(FromItem::name)
          .filter(Objects::nonNull)
          .map(DottedName::values)
          .collect(Collectors.toList());
    } catch (SQLException e) {
      // The guard meets the same text, and refuses the view.
      return Collections.emptyList();
    }
  }

  @Override
  public SourceCondition condition(Source source, SourceTable table) throws SQLException {
    StringJoiner all = new StringJoiner(" AND ");
    boolean simple = true;
    for (RowCondition condition : table.chain().conditions()) {
      WhereStep step = new WhereStep(source, table, condition);
      all.add(step.sql());
      simple &= step.isSimple();
    }
    return new SourceCondition(all.toString(), simple);
  }
}

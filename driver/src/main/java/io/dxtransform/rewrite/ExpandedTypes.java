package io.dxtransform.rewrite;

import io.dxtransform.dialect.JdbcCatalog;
import io.dxtransform.lexer.Sql;
import io.dxtransform.plan.Plan;
import io.dxtransform.plan.Planning;
import io.dxtransform.plan.Request;
import io.dxtransform.source.SourceTable;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Binds a view's own chain to the types that its columns have once its tables are transformed. */
final class ExpandedTypes {
  /** Drivers give some such precision for text of any length. */
  private static final int LONGEST_DECLARED = 10_485_760;

  private ExpandedTypes() {}

  static void apply(Planning planning, FromItem item, DirtyRowScanner sweeper) throws SQLException {
    SourceTable view = Objects.requireNonNull(item.table());
    List<Field> declared = view.relation().table().fields();
    List<Field> fields = new ArrayList<>();
    Request request = new Request(planning.source().connection(), true, false);
    try {
      Plan all = new RewritePlan(planning.overExpansion("*", item, new Sql(), ""), sweeper);
      ResultSetMetaData found = Objects.requireNonNull(all.describe(request));
      for (Field field : declared) {
        fields.add(expanded(field, found, fields.size() + 1));
      }
    } finally {
      request.close();
    }
    item.resolveTo(planning.source().withFields(view, fields));
  }

  /** The catalog knows a type best, unless a step has changed its kind or made its text longer. */
  private static Field expanded(Field declared, ResultSetMetaData found, int column)
      throws SQLException {
    FieldType was = declared.type();
    Kind before = JdbcCatalog.kindOf(was.jdbcType());
    Kind after = JdbcCatalog.kindOf(found.getColumnType(column));
    int precision = found.getPrecision(column);
    precision = precision < 0 || precision > LONGEST_DECLARED ? FieldType.UNLIMITED : precision;
    FieldType type = was;
    if (after == Kind.STRING) {
      boolean longer =
          was.kind() == Kind.STRING
              && was.precision() != FieldType.UNLIMITED
              && (precision == FieldType.UNLIMITED || precision > was.precision());
      boolean wasEnum =
          !was.labels().isEmpty() && found.getColumnTypeName(column).matches("(?i)varchar|text");
      type = before != Kind.STRING || longer || wasEnum ? FieldType.text(precision) : was;
    } else if (before == Kind.STRING || (before == Kind.LONG && after == Kind.DOUBLE)) {
      type =
          new FieldType(
              after, found.getColumnType(column), null, precision, found.getScale(column), false);
    }
    return new Field(declared.name(), type, true);
  }
}

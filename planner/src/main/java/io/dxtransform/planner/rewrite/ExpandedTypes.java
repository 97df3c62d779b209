package io.dxtransform.planner.rewrite;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.JdbcTypes;
import io.dxtransform.lexer.Sql;
import io.dxtransform.planner.context.PlanningContext;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Binds a view's own chain to the types that its columns have once its tables are transformed. */
final class ExpandedTypes {
  /** Drivers give some such precision for text of any length. */
  private static final int LONGEST_DECLARED = 10_485_760;

  private ExpandedTypes() {}

  static void apply(PlanningContext planning, FromItem item) throws SQLException {
    SourceTable view = Objects.requireNonNull(item.table());
    PlanningContext noRows = planning.overExpansion("*", item, new Sql().and("1 = 0"), "");
    List<FieldType> found = planning.describer().columnTypes(new RewritePlanner(noRows).plan());
    List<Field> fields = new ArrayList<>();
    for (Field field : view.relation().table().fields()) {
      fields.add(expanded(field, found.get(fields.size())));
    }
    item.resolveTo(planning.catalog().withFields(view, fields));
  }

  /** The catalog knows a type best, unless a step has changed its kind or made its text longer. */
  private static Field expanded(Field declared, FieldType found) {
    FieldType declaredType = declared.type();
    Kind before = JdbcTypes.kindOf(declaredType.jdbcType());
    Kind after = found.kind();
    int precision = found.precision() > LONGEST_DECLARED ? FieldType.UNLIMITED : found.precision();
    FieldType type = declaredType;
    if (after == Kind.STRING) {
      boolean longer =
          declaredType.kind() == Kind.STRING
              && declaredType.precision() != FieldType.UNLIMITED
              && (precision == FieldType.UNLIMITED || precision > declaredType.precision());
      boolean wasEnum =
          !declaredType.labels().isEmpty()
              && String.valueOf(found.sourceName()).matches("(?i)varchar|text");
      type = before != Kind.STRING || longer || wasEnum ? FieldType.text(precision) : declaredType;
    } else if (before == Kind.STRING || (before == Kind.LONG && after == Kind.DOUBLE)) {
      type = new FieldType(after, found.jdbcType(), null, precision, found.scale(), false);
    }
    return new Field(declared.name(), type, true);
  }
}

package io.dxtransform.cli.draft;

import com.alibaba.datax.common.element.Column;
import com.google.common.collect.Lists;
import io.dxtransform.catalog.Relation;
import io.dxtransform.coverage.ChainTrial;
import io.dxtransform.database.Queries;
import io.dxtransform.dialect.Rewriting;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.source.Source;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/**
 * Asks the source whether transformed rows meet a constraint. For {@code CHECK (pay > 0)} it sends
 *
 * <pre>
 * SELECT 1 FROM (SELECT CAST(? AS integer) AS pay UNION ALL SELECT ...) sample WHERE NOT (pay > 0)
 * </pre>
 */
final class CheckProbe {
  private static final int ROWS_AT_ONCE = 100;

  /** A question mark outside quotes is an operator, which JDBC wants doubled. */
  private static final Pattern OPERATOR = Pattern.compile("('[^']*'|\"[^\"]*\"|`[^`]*`)|(\\?)");

  private final Source source;
  private final List<Field> fields;
  private final String condition;
  private final int[] named;

  CheckProbe(Source source, Relation table, String check) {
    this.source = source;
    fields = table.table().fields();
    condition = OPERATOR.matcher(check).replaceAll("$1$2$2");
    named =
        Schema.namedIn(table, check).stream()
            .mapToInt(name -> Schema.position(table, name))
            .toArray();
  }

  boolean holdsFor(List<Column[]> rows) throws SQLException {
    List<List<@Nullable Object>> distinct =
        rows.stream().map(this::parameters).distinct().collect(Collectors.toList());
    try {
      for (List<List<@Nullable Object>> batch : Lists.partition(distinct, ROWS_AT_ONCE)) {
        String sample = String.join(" UNION ALL ", Collections.nCopies(batch.size(), select()));
        String sql = "SELECT 1 FROM (" + sample + ") dx_sample WHERE NOT (" + condition + ")";
        if (!new Queries(source.connection())
            .text(sql, batch.stream().flatMap(List::stream).toArray())
            .isEmpty()) {
          return false;
        }
      }
      return true;
    } catch (SQLException e) {
      if (!source.connection().isValid(ChainTrial.TIMEOUT_SECONDS)) {
        throw e;
      }
      // A domain's constraint, or a cast in the condition, refuses a value in this way.
      return false;
    }
  }

  private String select() {
    Rewriting rewriting = Objects.requireNonNull(source.dialect().rewriting());
    StringJoiner select = new StringJoiner(", ", "SELECT ", "");
    for (int field : named) {
      Field column = fields.get(field);
      select.add(
          rewriting.assigned("?", new SubqueryColumn(column, null))
              + " AS "
              + source.dialect().quote(column.name()));
    }
    return select.toString();
  }

  private List<@Nullable Object> parameters(Column[] row) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int field : named) {
      FieldType type = fields.get(field).type();
      String text =
          row[field].getRawData() == null
              ? null
              : source.database().values().mapping(type).printer.print(row[field]);
      values.add(
          text != null && type.kind().isNumber() && NumberUtils.isParsable(text)
              ? new BigDecimal(text)
              : text);
    }
    return values;
  }
}

package io.dxtransform.execute;

import io.dxtransform.result.Description;
import io.dxtransform.result.ListRows;
import io.dxtransform.result.ParameterTypes;
import io.dxtransform.result.Value;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * EXPLAIN of a statement that reaches a protected table. The source's plan would count its rows.
 */
public final class ExplainRunner implements PlanRunner {
  private static final List<Field> COLUMNS =
      Collections.singletonList(new Field("PLAN", FieldType.text(FieldType.UNLIMITED), false));

  private final PlanRunner explained;

  public ExplainRunner(PlanRunner explained) {
    this.explained = explained;
  }

  @Override
  public Outcome execute(Request request) throws SQLException {
    List<Value[]> lines = new ArrayList<>();
    explain(request).forEach(line -> lines.add(new Value[] {Value.of(line)}));
    return Outcome.of(new ListRows(describe(request), lines, null));
  }

  @Override
  public Description describe(Request request) {
    return Description.of(COLUMNS);
  }

  @Override
  public ParameterTypes parameters(Request request) throws SQLException {
    return explained.parameters(request);
  }

  @Override
  public List<String> explain(Request request) throws SQLException {
    return explained.explain(request);
  }
}

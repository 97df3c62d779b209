package io.dxtransform.scan;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.dialect.StepInput;
import io.dxtransform.dialect.ValueCodec;
import io.dxtransform.error.SqlState;
import io.dxtransform.source.SourceTable;
import io.dxtransform.table.FieldType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where in a scan's result, and in what form, the steps find the fields that they read. */
final class StepInputs {
  private final int[] fields;
  private final FieldType[] types;
  private final @Nullable StepInput[] forms;
  private final int[] positions;

  StepInputs(ValueCodec values, SourceTable table, BitSet read) {
    fields = read.stream().filter(table::isStored).toArray();
    types = new FieldType[table.relation().table().fields().size()];
    Arrays.setAll(types, table::storedType);
    forms = new StepInput[types.length];
    positions = new int[types.length];
    for (int field : fields) {
      forms[field] = values.input(types[field]);
    }
  }

  int[] fields() {
    return fields;
  }

  /** Null if the steps read the bare column. */
  @Nullable StepInput form(int field) {
    return forms[field];
  }

  void place(int field, int position) {
    positions[field] = position;
  }

  @Nullable String precondition() {
    return Arrays.stream(forms)
        .map(form -> form == null ? null : form.precondition())
        .filter(Objects::nonNull)
        .distinct()
        .reduce((one, other) -> one + " AND " + other)
        .orElse(null);
  }

  /** Refuses a session in which the steps would not see their usual values. */
  void requireSuited(ValueCodec values) throws SQLException {
    values.requireReadable();
    for (int field : fields) {
      if (forms[field] == null && values.input(types[field]) != null) {
        throw SqlState.refusal(
            "to run steps",
            "the session's settings are not those that the statement was planned for",
            "Prepare it again");
      }
    }
  }

  Column read(ValueCodec values, ResultSet row, int field) throws SQLException {
    StepInput form = forms[field];
    return form == null
        ? values.read(row, positions[field], types[field])
        : form.read(row, positions[field]);
  }
}

package io.dxtransform.plan;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.StepInput;
import io.dxtransform.error.SqlState;
import io.dxtransform.table.FieldType;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where in a scan's result, and in what form, the steps find the fields that they read. */
public final class StepInputs {
  private final int[] fields;
  private final FieldType[] types;
  private final @Nullable StepInput[] forms;
  private final int[] positions;

  /** The caller must {@link #place} each of the fields. */
  public StepInputs(Dialect dialect, SourceTable table, BitSet read) {
    fields = read.stream().filter(table::isStored).toArray();
    types = new FieldType[table.relation().table().fields().size()];
    Arrays.setAll(types, table::storedType);
    forms = new StepInput[types.length];
    positions = new int[types.length];
    for (int field : fields) {
      forms[field] = dialect.stepInput(types[field]);
    }
  }

  public int[] fields() {
    return fields.clone();
  }

  /** Null if the steps read the bare column. */
  public @Nullable StepInput form(int field) {
    return forms[field];
  }

  public void place(int field, int position) {
    positions[field] = position;
  }

  /** A condition that fails the query if a setting would change what steps see, or null. */
  public @Nullable String precondition() {
    return Arrays.stream(forms)
        .map(form -> form == null ? null : form.precondition())
        .filter(Objects::nonNull)
        .distinct()
        .reduce((one, other) -> one + " AND " + other)
        .orElse(null);
  }

  /** Refuses to run if the session's settings now call for another way to fetch a field. */
  public void requireSuited(Dialect session) throws SQLException {
    for (int field : fields) {
      if (forms[field] == null && session.stepInput(types[field]) != null) {
        throw SqlState.refusal(
            "to run steps",
            "the session's settings are not those that the statement was planned for",
            "Prepare it again");
      }
    }
  }

  public int position(int field) {
    return positions[field];
  }

  public FieldType type(int field) {
    return types[field];
  }
}

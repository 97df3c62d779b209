package io.dxtransform.step.usercode;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.Record;
import com.alibaba.datax.common.element.StringColumn;
import com.alibaba.datax.core.transport.record.DefaultRecord;
import io.dxtransform.error.SqlState;
import io.dxtransform.rules.json.Suggestions;
import io.dxtransform.step.ColumnCoercer;
import io.dxtransform.step.Md5Column;
import io.dxtransform.step.Row;
import io.dxtransform.step.StatementAborted;
import io.dxtransform.step.TableLayout;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The record that a script or plugin is given. What it sets is held back until it returns, and is
 * then converted to the columns' types; so a step may pass a column through any type on its way.
 */
public final class RecordView implements Record {
  private final FieldAccess access;
  private final Row row;
  private final @Nullable Column[] pending;
  private final int[] pendingFields;
  private int pendingCount;
  private int size;

  RecordView(FieldAccess access, Row row) {
    this.access = access;
    this.row = row;
    pending = new Column[access.names.length];
    pendingFields = new int[access.names.length];
  }

  /** Ends the script by throwing if its statement was cancelled or has timed out. */
  public void checkRunning() {
    row.checkRunning();
  }

  /** The index of the column that the step names, or -1. */
  public int stepColumnIndex() {
    return access.columnIndex;
  }

  void begin() {
    while (pendingCount > 0) {
      pending[pendingFields[--pendingCount]] = null;
    }
    size = access.width;
  }

  /** Copies the columns of a record that the step made itself. */
  void copy(Record other) {
    int count = other.getColumnNumber();
    if (count < access.width) {
      String missing = access.names[fieldAt(count)];
      throw misuse("returned a record without \"" + missing + "\"; remove columns with dx_hide");
    }
    for (int index = 0; index < count; index++) {
      setColumn(index, other.getColumn(index));
    }
  }

  void commit() {
    for (int field : access.alwaysCoercedFields) {
      if (pending[field] == null && access.added.get(field)) {
        set(field, null);
      } else if (pending[field] == null && (access.retyped.get(field) || row.peek(field) != null)) {
        set(field, row.get(field));
      }
    }
    for (int i = 0; i < pendingCount; i++) {
      int field = pendingFields[i];
      ColumnCoercer coercer = access.coercers[field];
      boolean changed = access.alwaysCoerced[field] || !isCurrent(field, pending[field]);
      pending[field] = coercer != null && changed ? coercer.apply(pending[field]) : null;
    }
    for (int i = 0; i < pendingCount; i++) {
      Column value = pending[pendingFields[i]];
      if (value != null) {
        row.set(pendingFields[i], value);
      }
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean isCurrent(int field, @Nullable Column value) {
    return value != null && value == row.peek(field);
  }

  @Override
  public @Nullable Column getColumn(int index) {
    return index < 0 || index >= access.order.length ? null : get(fieldAt(index));
  }

  @Override
  public Column getColumn(String name) {
    return get(fieldNamed(name));
  }

  @Override
  public void setColumn(int index, @Nullable Column column) {
    if (index < 0 || index >= access.order.length) {
      throw misuse("set column " + index + ", which does not exist; list new ones under \"adds\"");
    }
    set(fieldAt(index), column);
    size = Math.max(size, index + 1);
  }

  @Override
  public void setColumn(String name, @Nullable Column column) {
    set(fieldNamed(name), column);
  }

  @Override
  public void addColumn(@Nullable Column column) {
    setColumn(size, column);
  }

  @Override
  public int getColumnNumber() {
    return size;
  }

  @Override
  public @Nullable Map<String, String> getMeta() {
    return row.meta();
  }

  @Override
  public void setMeta(@Nullable Map<String, String> meta) {
    row.setMeta(meta);
  }

  /** Leaves out what the step may not read, since Groovy's assert prints the record unasked. */
  @Override
  public String toString() {
    Record copy = new DefaultRecord();
    for (int index = 0; index < size; index++) {
      int field = access.order[index];
      copy.addColumn(field != TableLayout.EXPRESSION && access.mayRead[field] ? get(field) : null);
    }
    return copy.toString();
  }

  private Column get(int field) {
    Column value = pending[field];
    if (value == null && access.alwaysCoerced[field] && access.added.get(field)) {
      value = ColumnCoercer.nullOf(access.fields.get(field).type().kind());
    } else if (value == null && access.mayRead[field]) {
      value = row.get(field);
      if (value instanceof Md5Column) {
        // An earlier script set a StringColumn, and this one may ask for its class.
        value = new StringColumn(value.asString());
        row.set(field, value);
      }
    } else if (value == null) {
      throw misuse("read \"" + access.names[field] + "\", which is not among its \"reads\"");
    }
    value.setName(access.names[field]);
    return value;
  }

  private void set(int field, @Nullable Column value) {
    if (access.coercers[field] == null && !isCurrent(field, value)) {
      throw misuse("wrote \"" + access.names[field] + "\", which is not among its \"writes\"");
    }
    if (pending[field] == null) {
      pendingFields[pendingCount++] = field;
    }
    pending[field] =
        value == null ? ColumnCoercer.nullOf(access.fields.get(field).type().kind()) : value;
  }

  private int fieldAt(int index) {
    int field = access.order[index];
    if (field == TableLayout.EXPRESSION) {
      throw misuse("used column " + index + ", which is an expression of the job's reader");
    }
    return field;
  }

  private int fieldNamed(String name) {
    Integer exact = access.byName.get(name);
    int field = exact == null ? TableLayout.indexOf(access.fields, name) : exact;
    if (field < 0) {
      // A script can make a name out of a value, which an error must not show.
      boolean isData = row.holdsTextIn(name);
      String shown = isData ? "whose name it made from the row" : "\"" + name + "\"";
      throw misuse(
          "asked for an unknown column "
              + shown
              + Suggestions.suggest(name, Arrays.asList(access.names)));
    }
    return field;
  }

  private StatementAborted misuse(String what) {
    return row.fail(SqlState.STEP_FAILED.error(access.subject + " " + what + "."));
  }
}

package io.dxtransform.step.usercode;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.Record;
import com.alibaba.datax.core.transport.record.DefaultRecord;
import io.dxtransform.error.SqlState;
import io.dxtransform.rules.json.Names;
import io.dxtransform.step.Abort;
import io.dxtransform.step.ColumnCoercer;
import io.dxtransform.step.Layout;
import io.dxtransform.step.Row;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The record that a script or plugin is given. What it sets is held back until it returns, and is
 * then converted to the columns' types; so a step may pass a column through any type on its way.
 */
public final class RecordView implements Record {
  private final Access access;
  private final Row row;
  private final String[] names;
  private final boolean[] readable;
  private final boolean[] writable;
  private final boolean[] alwaysFitted;
  private final @Nullable ColumnCoercer[] fits;
  private final int[] unprompted;
  private final @Nullable Column[] pending;
  private final int[] pendingFields;
  private int pendingCount;
  private int size;

  RecordView(Access access, Row row, RecordView.Shape shape) {
    this.access = access;
    this.row = row;
    names = shape.names;
    readable = shape.readable;
    writable = shape.writable;
    alwaysFitted = shape.alwaysFitted;
    fits = shape.fits;
    unprompted = shape.unprompted;
    pending = new Column[names.length];
    pendingFields = new int[names.length];
  }

  /** An Access spread into arrays, once for all runs. */
  static final class Shape {
    final String[] names;
    final boolean[] readable;
    final boolean[] writable;
    final boolean[] alwaysFitted;
    final @Nullable ColumnCoercer[] fits;

    /** The fields that may need writing though the step has not set them. */
    final int[] unprompted;

    Shape(Access access) {
      int width = access.fields.size();
      names = new String[width];
      readable = new boolean[width];
      writable = new boolean[width];
      alwaysFitted = new boolean[width];
      fits = new ColumnCoercer[width];
      for (int i = 0; i < width; i++) {
        names[i] = access.fields.get(i).name();
        readable[i] = access.readable.get(i);
        writable[i] = access.writable.get(i);
        alwaysFitted[i] = access.added.get(i) || access.retyped.get(i) || access.mutable.get(i);
        fits[i] = writable[i] ? new ColumnCoercer(access.fields.get(i), access.table) : null;
      }
      unprompted = IntStream.range(0, width).filter(i -> alwaysFitted[i]).toArray();
    }
  }

  /** Throws, so as to end the script, if its statement was cancelled or has timed out. */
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

  /** Takes over the columns of a record that the step made itself. */
  void copy(Record other) {
    int count = other.getColumnNumber();
    if (count < access.width) {
      String missing = names[fieldAt(count)];
      throw stray("returned a record without \"" + missing + "\"; remove columns with dx_hide");
    }
    for (int index = 0; index < count; index++) {
      setColumn(index, other.getColumn(index));
    }
  }

  void commit() {
    for (int field : unprompted) {
      if (pending[field] == null && access.added.get(field)) {
        set(field, null);
      } else if (pending[field] == null && (access.retyped.get(field) || row.peek(field) != null)) {
        set(field, row.get(field));
      }
    }
    for (int i = 0; i < pendingCount; i++) {
      int field = pendingFields[i];
      ColumnCoercer fit = fits[field];
      boolean changed = alwaysFitted[field] || !isCurrent(field, pending[field]);
      pending[field] = fit != null && changed ? fit.apply(pending[field]) : null;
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
      throw stray("set column " + index + ", which does not exist; list new ones under \"adds\"");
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
      copy.addColumn(field != Layout.EXPRESSION && readable[field] ? get(field) : null);
    }
    return copy.toString();
  }

  private Column get(int field) {
    Column value = pending[field];
    if (value == null && alwaysFitted[field] && access.added.get(field)) {
      value = ColumnCoercer.nullOf(access.fields.get(field).type().kind());
    } else if (value == null && readable[field]) {
      value = row.get(field);
    } else if (value == null) {
      throw stray("read \"" + names[field] + "\", which is not among its \"reads\"");
    }
    value.setName(names[field]);
    return value;
  }

  private void set(int field, @Nullable Column value) {
    if (!writable[field] && !isCurrent(field, value)) {
      throw stray("wrote \"" + names[field] + "\", which is not among its \"writes\"");
    }
    if (pending[field] == null) {
      pendingFields[pendingCount++] = field;
    }
    pending[field] =
        value == null ? ColumnCoercer.nullOf(access.fields.get(field).type().kind()) : value;
  }

  private int fieldAt(int index) {
    int field = access.order[index];
    if (field == Layout.EXPRESSION) {
      throw stray("used column " + index + ", which is an expression of the job's reader");
    }
    return field;
  }

  private int fieldNamed(String name) {
    Integer exact = access.byName.get(name);
    int field = exact == null ? Layout.indexOf(access.fields, name) : exact;
    if (field < 0) {
      // A script can make a name out of a value, which an error must not show.
      boolean isData = row.holdsTextIn(name);
      String shown = isData ? "whose name it made from the row" : "\"" + name + "\"";
      throw stray(
          "asked for an unknown column " + shown + Names.suggest(name, Arrays.asList(names)));
    }
    return field;
  }

  private Abort stray(String what) {
    return row.fail(SqlState.STEP_FAILED.error(access.subject + " " + what + "."));
  }
}

package io.dxtransform.step;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.value.BadValue;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The current row of a run; one object serves all rows. It remembers failures as well as throwing
 * them, so that a script which catches everything cannot carry on as if they had not happened.
 */
public final class Row {
  private final SourceCells cells;
  private final Supplier<@Nullable SQLException> stopReason;
  private final @Nullable Column[] loaded;
  private final @Nullable Column[] written;
  private final int[] touched;
  private @Nullable SQLException failure;
  private @Nullable BadValue unreadable;
  private @Nullable Map<String, String> meta;

  /**
   * Only the touched fields may be read or written. The reason is null while the statement runs.
   */
  public Row(
      SourceCells cells, Supplier<@Nullable SQLException> stopReason, int width, int[] touched) {
    this.cells = cells;
    this.stopReason = stopReason;
    this.loaded = new Column[width];
    this.written = new Column[width];
    this.touched = touched;
  }

  /** Forgets the last row. */
  public void reset() {
    for (int field : touched) {
      loaded[field] = null;
      written[field] = null;
    }
    failure = null;
    unreadable = null;
    meta = null;
  }

  public Column get(int field) {
    Column value = peek(field);
    return value == null ? load(field) : value;
  }

  /** The source's value, whatever steps have written since. See {@link StepEffects#rawReads}. */
  public Column raw(int field) {
    Column value = loaded[field];
    return value == null ? load(field) : value;
  }

  /** The field's value if it has been read or written, or else null. */
  public @Nullable Column peek(int field) {
    Column value = written[field];
    return value == null ? loaded[field] : value;
  }

  /** The value must fit the field's type. Null makes the field unwritten again. */
  public void set(int field, @Nullable Column value) {
    written[field] = value;
  }

  public @Nullable Column written(int field) {
    return written[field];
  }

  /** Whether the text contains any value that has been read from the source, or is part of one. */
  public boolean holdsTextIn(String text) {
    for (Column value : loaded) {
      String raw = value == null ? null : value.asString();
      if (raw != null && !raw.isEmpty() && (text.contains(raw) || raw.contains(text))) {
        return true;
      }
    }
    return false;
  }

  public @Nullable Map<String, String> meta() {
    return meta;
  }

  public void setMeta(@Nullable Map<String, String> meta) {
    this.meta = meta;
  }

  /** Scripts call this in every loop. */
  public void checkRunning() {
    SQLException stopped = stopReason.get();
    if (stopped != null) {
      throw fail(stopped);
    }
  }

  /** Fails the statement, whatever {@code onError} says. */
  public StatementAborted fail(SQLException reason) {
    if (failure == null) {
      failure = reason;
    }
    return new StatementAborted();
  }

  public @Nullable SQLException failure() {
    return failure;
  }

  /** Throws again whatever a script or plugin may have swallowed. */
  public void rethrow() {
    if (failure != null) {
      throw new StatementAborted();
    }
    if (unreadable != null) {
      throw unreadable;
    }
  }

  /** Lets the chain go on after {@code onError} has set a column to NULL. */
  public void clearUnreadable() {
    unreadable = null;
  }

  private Column load(int field) {
    try {
      Column value = cells.read(field);
      loaded[field] = value;
      return value;
    } catch (SQLException e) {
      throw fail(e);
    } catch (RuntimeException e) {
      unreadable = new BadValue("the source's value is one that no step can hold");
      throw unreadable;
    }
  }
}

package io.dxtransform.chain;

import com.alibaba.datax.common.element.Column;
import com.alibaba.fastjson2.JSONWriter;
import io.dxtransform.error.SqlState;
import io.dxtransform.step.Row;
import io.dxtransform.step.StatementAborted;
import io.dxtransform.value.BadValue;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Instant;
import java.util.stream.IntStream;
import org.apache.commons.codec.binary.Hex;

/** Describes a step's failure on a row, without the row's values unless the rules ask for them. */
final class StepFailure {
  private final Chain chain;
  private final ChainStep step;
  private final Throwable thrown;
  private final int line;
  private final boolean showsValues;

  StepFailure(Chain chain, ChainStep step, Throwable thrown, int line, RunSettings settings) {
    this.chain = chain;
    this.step = step;
    this.thrown = thrown;
    this.line = line;
    showsValues = settings.showsValues;
  }

  /** Whether the fault is not the row's: a missing class, say, or a full heap. */
  boolean isFatal() {
    return thrown instanceof LinkageError
        || thrown instanceof InterruptedException
        || (thrown instanceof VirtualMachineError && !(thrown instanceof StackOverflowError));
  }

  /** Exceptions from scripts and libraries may quote values, so only their class is shown. */
  String cause() {
    String cause;
    if (thrown instanceof BadValue) {
      cause = String.valueOf(thrown.getMessage());
    } else if (showsValues || thrown instanceof NoClassDefFoundError) {
      cause = thrown.toString();
    } else {
      cause = thrown.getClass().getName();
    }
    return line > 0 ? cause + " at line " + line + " of the script" : cause;
  }

  int position() {
    return step.position;
  }

  String describe() {
    return step.label() + " failed on a row of " + chain.table + ": " + cause();
  }

  SQLException toSqlException() {
    return SqlState.STEP_FAILED.error(describe() + ".", showsValues ? thrown : null);
  }

  /** The dirty log's line, without its end. */
  String toJson(Row row) {
    try (JSONWriter json = JSONWriter.ofUTF16()) {
      json.startObject();
      member(json, "time").writeString(Instant.now().toString());
      member(json, "table").writeString(chain.table.toString());
      if (!chain.loggedKey.isEmpty()) {
        cells(member(json, "key"), row, chain.loggedKey.stream().mapToInt(field -> field));
      }
      member(json, "step").writeString(step.name);
      member(json, "column").writeString(step.column == null ? null : step.column.name());
      member(json, "cause").writeString(cause());
      if (showsValues) {
        cells(member(json, "values"), row, step.effects.reads().stream());
      }
      json.endObject();
      return json.toString();
    }
  }

  private static JSONWriter member(JSONWriter json, String name) {
    json.writeName(name);
    json.writeColon();
    return json;
  }

  private void cells(JSONWriter json, Row row, IntStream fields) {
    json.startObject();
    fields.forEach(field -> cell(member(json, chain.fields().get(field).name()), row, field));
    json.endObject();
  }

  private static void cell(JSONWriter json, Row row, int field) {
    Column value;
    try {
      value = row.get(field);
    } catch (BadValue | StatementAborted unreadable) {
      json.writeNull();
      return;
    }
    Object raw = value.getRawData();
    if (raw instanceof BigInteger) {
      json.writeRaw(raw.toString());
    } else if (raw instanceof byte[]) {
      json.writeString(Hex.encodeHexString((byte[]) raw));
    } else {
      json.writeString(value.asString());
    }
  }
}

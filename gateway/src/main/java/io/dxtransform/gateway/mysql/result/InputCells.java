package io.dxtransform.gateway.mysql.result;

import com.alibaba.datax.common.element.BoolColumn;
import com.alibaba.datax.common.element.BytesColumn;
import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.DoubleColumn;
import com.alibaba.datax.common.element.LongColumn;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.plan.StreamedTable;
import io.dxtransform.scan.RowTransformer;
import io.dxtransform.step.ColumnCoercer;
import io.dxtransform.step.SourceCells;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.value.ClockStamp;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.function.Function;

/** Gives steps the cells of a row, as they would get them over JDBC. */
final class InputCells implements RowTransformer.Cells {
  /** Any number of this many digits is a long. */
  private static final int LONG_DIGITS = 18;

  private final RowCells row;

  InputCells(RowCells row) {
    this.row = row;
  }

  @Override
  public SourceCells inputsOf(StreamedTable table) {
    SourceCells[] readers = new SourceCells[table.table.fields().size()];
    for (int field : table.inputs.fields()) {
      readers[field] = reader(table.inputs.type(field), table.inputs.position(field) - 1);
    }
    return field -> readers[field].read(field);
  }

  @Override
  public boolean isNull(int position) {
    return row.isNull(position - 1);
  }

  private SourceCells reader(FieldType type, int column) {
    Kind kind = type.kind();
    if (kind == Kind.BYTES) {
      return field -> new BytesColumn(row.isNull(column) ? null : row.bytes(column));
    } else if (kind == Kind.BOOL) {
      // A BIT that has passed through a temporary table may come as a digit.
      return field ->
          row.isNull(column) ? new BoolColumn() : new BoolColumn((row.bytes(column)[0] & 1) != 0);
    }
    Function<String, Column> parser = parser(type);
    return field ->
        row.isNull(column) ? ColumnCoercer.nullOf(kind) : parser.apply(row.text(column));
  }

  /** A zero date does not parse, nor does a TIME that is a span of more than a day. */
  private static Function<String, Column> parser(FieldType type) {
    return switch (type.kind()) {
      case LONG ->
          text ->
              text.length() <= LONG_DIGITS
                  ? new LongColumn(Long.parseLong(text))
                  : new LongColumn(text);
      case DOUBLE ->
          text ->
              text.indexOf('e') < 0
                  ? new DoubleColumn(text)
                  : new DoubleColumn(new BigDecimal(text).stripTrailingZeros());
      case DATE ->
          text ->
              DateColumn.ofClock(LocalDate.parse(text).atStartOfDay(), DateColumn.DateType.DATE);
      case TIME ->
          text ->
              DateColumn.ofClock(
                  LocalTime.parse(text).atDate(LocalDate.EPOCH), DateColumn.DateType.TIME);
      case DATETIME ->
          text -> new DateColumn(ClockStamp.of(LocalDateTime.parse(text.replace(' ', 'T'))));
      default -> StringColumn::new;
    };
  }
}

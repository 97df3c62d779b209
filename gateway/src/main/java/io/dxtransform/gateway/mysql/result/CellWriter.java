package io.dxtransform.gateway.mysql.result;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.alibaba.datax.common.element.Column;
import io.dxtransform.database.ColumnMapping;
import io.dxtransform.database.ValueCodec;
import io.dxtransform.gateway.mysql.packet.BinaryForms;
import io.dxtransform.gateway.mysql.packet.CharacterSet;
import io.dxtransform.gateway.mysql.packet.ColumnDefinition;
import io.dxtransform.gateway.mysql.packet.ColumnTypes;
import io.dxtransform.gateway.mysql.packet.PayloadBuilder;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/** Writes a value of a step into a row, as the source would send it from the transformed copy. */
interface CellWriter {
  /** The value is not NULL. */
  void write(Column value, PayloadBuilder row);

  /**
   * Chooses the writer for a column.
   *
   * @param column as the client gets it
   * @param charset the one in which the source would send its text
   */
  static CellWriter of(
      FieldType type,
      ColumnDefinition column,
      CharacterSet charset,
      ValueCodec values,
      boolean binary) {
    int code = column.type;
    if (type.kind() == Kind.BYTES) {
      return (value, row) -> row.encodedBytes(Objects.requireNonNull(value.asBytes()));
    } else if (type.kind() == Kind.BOOL && code == ColumnTypes.BIT) {
      return (value, row) -> row.int1(1).int1(Boolean.TRUE.equals(value.asBoolean()) ? 1 : 0);
    }
    boolean packed = binary && !ColumnTypes.isAlwaysText(code);
    Function<Column, String> printer = printer(type, column, values.mapping(type), packed);
    if (packed) {
      return (value, row) -> BinaryForms.write(row, code, printer.apply(value));
    } else if (column.has(ColumnDefinition.ZEROFILL)) {
      int width = (int) column.length;
      return (value, row) ->
          row.encodedBytes(
              StringUtils.leftPad(printer.apply(value), width, '0').getBytes(US_ASCII));
    }
    return (value, row) -> row.encodedBytes(charset.encode(printer.apply(value)));
  }

  private static Function<Column, String> printer(
      FieldType type, ColumnDefinition column, ColumnMapping mapping, boolean packed) {
    int decimals = column.decimals;
    if (type.kind() == Kind.BOOL) {
      return value -> Boolean.TRUE.equals(value.asBoolean()) ? "1" : "0";
    } else if (type.kind() == Kind.DOUBLE && decimals < ColumnDefinition.ANY_DECIMALS) {
      return value ->
          new BigDecimal(value.asString()).setScale(decimals, RoundingMode.HALF_UP).toPlainString();
    } else if (type.kind() == Kind.STRING || (type.isFloating() && packed)) {
      // The text of a FLOAT has fewer digits than its binary form.
      return value -> Objects.requireNonNull(value.asString());
    }
    return value -> mapping.normalizer.apply(mapping.printer.print(value));
  }
}

package io.dxtransform.gateway.mysql.result;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Longs;
import io.dxtransform.execute.Parameters;
import io.dxtransform.gateway.mysql.packet.BinaryForms;
import io.dxtransform.gateway.mysql.packet.CharacterSet;
import io.dxtransform.gateway.mysql.packet.ColumnTypes;
import io.dxtransform.gateway.mysql.packet.Payload;
import io.dxtransform.gateway.mysql.packet.PayloadBuilder;
import java.io.InputStream;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The values of one COM_STMT_EXECUTE. They go to the source in the client's own bytes, and to the
 * planner and the queries that fill stages as Java's values.
 */
public final class BoundParameters {
  private static final int UNSIGNED = 0x8000;
  private static final int VARCHAR = 15;
  private static final int JSON = 245;
  private static final int MICRO_DIGITS = 6;
  private static final Pattern DECIMAL =
      Pattern.compile("[+-]?\\d{1,81}(\\.\\d{0,81})?([eE][+-]?\\d{1,2})?");

  private final Parameters parameters = new Parameters();
  private final int[] types;

  /** Without their lengths; null for NULL. */
  private final byte[] @Nullable [] contents;

  /**
   * Reads the packet from its bitmap of NULLs on.
   *
   * @param lastTypes those that the client sent last, with -1 before the first; updated here
   * @param longData the values that came ahead, by index
   * @param charset the client's
   */
  public BoundParameters(
      Payload packet, int[] lastTypes, Map<Integer, PayloadBuilder> longData, CharacterSet charset)
      throws SQLException {
    contents = new byte[lastTypes.length][];
    byte[] nulls = packet.bytes((lastTypes.length + 7) / 8);
    if (lastTypes.length > 0 && packet.int1() != 0) {
      Arrays.setAll(lastTypes, i -> packet.int2());
    }
    types = lastTypes.clone();
    for (int i = 0; i < types.length; i++) {
      int type = types[i] & 0xFF;
      PayloadBuilder ahead = longData.get(i);
      if (types[i] < 0) {
        throw badArguments();
      } else if (ahead != null) {
        types[i] = ColumnTypes.isBlob(type) ? type : ColumnTypes.VAR_STRING;
        contents[i] = ahead.toBytes();
      } else if (type != ColumnTypes.NULL && (nulls[i / 8] & (1 << (i % 8))) == 0) {
        contents[i] = packet.bytes(BinaryForms.readLength(packet, type));
      }
      bind(i, charset);
    }
  }

  private static SQLException badArguments() {
    return new SQLException("Incorrect arguments to mysqld_stmt_execute", "HY000", 1210);
  }

  /** It also gives each value a type that both servers read as we do. */
  private void bind(int index, CharacterSet charset) throws SQLException {
    byte[] content = contents[index];
    int type = types[index] & 0xFF;
    if (content == null) {
      types[index] = ColumnTypes.NULL;
      set(index, null);
    } else if (type == ColumnTypes.FLOAT) {
      set(index, (double) Float.intBitsToFloat(new Payload(content).int4()));
    } else if (type == ColumnTypes.DOUBLE) {
      set(index, Double.longBitsToDouble(new Payload(content).integer(8)));
    } else if (ColumnTypes.isTemporal(type)) {
      bindTemporal(index, type, BinaryForms.text(new Payload(content), type, false, MICRO_DIGITS));
    } else if (!ColumnTypes.isAlwaysText(type)) {
      boolean unsigned = (types[index] & UNSIGNED) != 0;
      String digits = BinaryForms.text(new Payload(content), type, unsigned, 0);
      int plain =
          type == ColumnTypes.INT24
              ? ColumnTypes.LONG
              : type == ColumnTypes.YEAR ? ColumnTypes.SHORT : type;
      types[index] = plain | (unsigned ? UNSIGNED : 0);
      Long number = Longs.tryParse(digits);
      set(index, number != null ? number : new BigDecimal(digits));
    } else if (ColumnTypes.isDecimal(type)
        && DECIMAL.matcher(new String(content, US_ASCII)).matches()) {
      types[index] = ColumnTypes.DECIMAL;
      set(index, new BigDecimal(new String(content, US_ASCII)));
    } else if (ColumnTypes.isBlob(type) || type == ColumnTypes.BIT) {
      types[index] = ColumnTypes.BLOB;
      set(index, content);
    } else if (ColumnTypes.isDecimal(type) || type == VARCHAR || type >= JSON) {
      bindText(index, content, charset);
    } else {
      throw badArguments();
    }
  }

  private void bindText(int index, byte[] content, CharacterSet charset) throws SQLException {
    boolean valid = charset.isValid(content, 0, content.length);
    types[index] = valid ? ColumnTypes.VAR_STRING : ColumnTypes.BLOB;
    if (valid) {
      String text = charset.decode(content);
      contents[index] = charset.isUtf8() ? content : text.getBytes(UTF_8);
      set(index, text);
    } else {
      set(index, content);
    }
  }

  /**
   * JDBC sends a time as text, which the source compares with a date in another way, and Java has
   * no zero date. The planner gets those as a stream, so that it pushes no condition on them.
   */
  private void bindTemporal(int index, int type, String text) throws SQLException {
    Object value;
    try {
      value =
          type == ColumnTypes.DATE
              ? LocalDate.parse(text)
              : LocalDateTime.parse(text.replace(' ', 'T'));
    } catch (DateTimeException e) {
      value = InputStream.nullInputStream();
    }
    parameters.set(index + 1, value, (statement, at) -> statement.setString(at, text));
  }

  private void set(int index, @Nullable Object value) throws SQLException {
    parameters.set(index + 1, value, (statement, at) -> statement.setObject(at, value));
  }

  public Parameters parameters() {
    return parameters;
  }

  /** Writes the values of these numbers, for SQL whose question marks stand for them. */
  void write(List<Integer> numbers, PayloadBuilder packet) throws SQLException {
    if (numbers.isEmpty()) {
      return;
    }
    int nulls = packet.length();
    packet.zeros((numbers.size() + 7) / 8).int1(1);
    for (int number : numbers) {
      if (number > types.length) {
        throw badArguments();
      }
      packet.int2(types[number - 1]);
    }
    for (int i = 0; i < numbers.size(); i++) {
      byte[] content = contents[numbers.get(i) - 1];
      if (content == null) {
        packet.setBit(nulls, i);
      } else if (ColumnTypes.fixedSize(types[numbers.get(i) - 1] & 0xFF) >= 0) {
        packet.bytes(content);
      } else {
        packet.encodedBytes(content);
      }
    }
  }
}

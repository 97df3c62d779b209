package io.dxtransform.gateway.postgres.query;

import com.google.common.primitives.Longs;
import io.dxtransform.execute.Parameters;
import io.dxtransform.gateway.postgres.wire.Values;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgConnection;
import org.postgresql.util.PGBinaryObject;
import org.postgresql.util.PGobject;

/** A client's parameters as JDBC takes them, for the queries that fill a stage. */
final class JdbcParameters {
  private JdbcParameters() {}

  static Parameters of(Values values, List<Integer> types, PgConnection connection)
      throws SQLException {
    Parameters parameters = new Parameters();
    for (int i = 0; i < values.size(); i++) {
      byte[] bytes = values.bytes().get(i);
      boolean binary = values.formats().isBinary(i);
      int type = types.get(i);
      parameters.set(
          i + 1,
          bytes == null ? null : plain(bytes, binary, type),
          (statement, position) ->
              statement.setObject(position, object(bytes, binary, type, connection)));
    }
    return parameters;
  }

  /** The text or whole number that LIMIT or a filter in the JVM can use, or else the bytes. */
  private static Object plain(byte[] bytes, boolean binary, int type) {
    String text = new String(bytes, StandardCharsets.UTF_8);
    if (type == Oid.TEXT || type == Oid.VARCHAR) {
      return text;
    } else if (binary) {
      int size = type == Oid.INT2 ? 2 : type == Oid.INT4 ? 4 : type == Oid.INT8 ? 8 : -1;
      return bytes.length == size ? (Object) new BigInteger(bytes).longValue() : bytes;
    }
    boolean exact = type == Oid.INT2 || type == Oid.INT4 || type == Oid.INT8 || type == Oid.NUMERIC;
    Long number = exact ? Longs.tryParse(text.strip()) : null;
    return number == null ? bytes : number;
  }

  /** pgjdbc takes binary values of no bytes for NULL. As text they are the same value. */
  private static PGobject object(
      byte @Nullable [] bytes, boolean binary, int type, PgConnection connection)
      throws SQLException {
    PGobject object;
    if (bytes != null && binary && bytes.length > 0) {
      connection.getQueryExecutor().addBinarySendOid(type);
      object = new BinaryObject(bytes);
    } else {
      object = new PGobject();
      object.setValue(bytes == null ? null : new String(bytes, StandardCharsets.UTF_8));
    }
    object.setType(String.valueOf(connection.getTypeInfo().getPGType(type)));
    return object;
  }

  private static final class BinaryObject extends PGobject implements PGBinaryObject {
    private static final long serialVersionUID = 1;

    private byte[] bytes;

    BinaryObject(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public void setByteValue(byte[] value, int offset) {
      bytes = Arrays.copyOfRange(value, offset, value.length);
    }

    @Override
    public int lengthInBytes() {
      return bytes.length;
    }

    @Override
    public void toBytes(byte[] target, int offset) {
      System.arraycopy(bytes, 0, target, offset, bytes.length);
    }
  }
}

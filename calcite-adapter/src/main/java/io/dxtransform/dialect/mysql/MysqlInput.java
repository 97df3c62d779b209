package io.dxtransform.dialect.mysql;

import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.DateColumn;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.dialect.StepInput;
import io.dxtransform.value.ClockStamp;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import org.apache.commons.codec.binary.StringUtils;

/** Fetches values as bytes, which neither the session nor the driver converts. */
enum MysqlInput implements StepInput {
  /** Text in UTF-8, for a session whose results would lose characters. */
  TEXT {
    @Override
    public String select(String column) {
      return "CAST(CONVERT(" + column + " USING utf8mb4) AS BINARY)";
    }

    @Override
    public Column read(ResultSet row, int position) throws SQLException {
      return new StringColumn(StringUtils.newStringUtf8(row.getBytes(position)));
    }
  },

  /**
   * A TIMESTAMP in the server's global zone. UNIX_TIMESTAMP gives the stored instant, whereas the
   * session's clock may show one time for two. A zero date stays one, and does not parse.
   */
  TIMESTAMP {
    @Override
    public String select(String column) {
      String second = "UNIX_TIMESTAMP(" + column + ")";
      String clock = ServerZone.clockAt(second, "@@global.time_zone");
      return TEXT.select("IF(" + second + " > 0, " + clock + ", " + column + ")");
    }

    @Override
    public Column read(ResultSet row, int position) throws SQLException {
      String text = StringUtils.newStringUtf8(row.getBytes(position));
      return text == null
          ? new DateColumn()
          : new DateColumn(ClockStamp.of(LocalDateTime.parse(text.replace(' ', 'T'))));
    }
  }
}

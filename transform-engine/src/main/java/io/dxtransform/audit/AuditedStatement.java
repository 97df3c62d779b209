package io.dxtransform.audit;

import com.alibaba.fastjson2.JSON;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;

/** What the audit log says of a statement. It holds no value, so one serves every execution. */
public final class AuditedStatement {
  /** The members of the first line, ready to write. */
  final String json;

  /**
   * Describes a statement.
   *
   * @param sql its text without literals and comments
   * @param tables the columns that it reads, by table
   */
  public AuditedStatement(
      String sql, Map<String, ? extends Collection<String>> tables, String route) {
    json =
        "\"sql\":"
            + JSON.toJSONString(sql)
            + ",\"tables\":"
            + JSON.toJSONString(tables)
            + ",\"route\":"
            + JSON.toJSONString(route);
  }

  /** A statement that was refused, or failed, before it had a plan. */
  public static AuditedStatement unplanned(String sql) {
    return new AuditedStatement(sql, Collections.emptyMap(), "none");
  }
}

package io.dxtransform.plan.reduction;

import io.dxtransform.lexer.Sql;
import io.dxtransform.syntax.Paging;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Says that a query uses only the first of a stage's rows that meet its conditions. */
public final class FirstRows {
  private final Paging paging;
  private final boolean goesToClient;

  /** The order in which the JVM must pick them; empty if the fetch has it, or any will do. */
  public final List<SortKey> keys;

  /** The fetch's ORDER BY, or empty. */
  public final String orderBy;

  /** The fetch in that order, to which a LIMIT can be added; null for a view with a chain. */
  public final @Nullable Sql ordered;

  /** If each row goes to the client, {@code maxRows} limits them too. */
  public FirstRows(
      Paging paging,
      boolean goesToClient,
      List<SortKey> keys,
      String orderBy,
      @Nullable Sql ordered) {
    this.paging = paging;
    this.goesToClient = goesToClient;
    this.keys = Collections.unmodifiableList(new ArrayList<>(keys));
    this.orderBy = orderBy;
    this.ordered = ordered == null ? null : ordered.frozen();
  }

  /** Whether the query itself has a limit. */
  public boolean hasLimit() {
    return paging.hasLimit();
  }

  /** How many rows the query skips or gives; {@link Paging#ALL} if there is no bound. */
  public long count(BoundValues values, long maxRows) {
    try {
      // An unknown value must not pass for NULL, which means no OFFSET.
      Paging.Values known = number -> Objects.toString(values.parameter(number), "unknown");
      long limit = paging.limit(known);
      // MySQL's drivers leave maxRows to a setting of the session, which a LIMIT overrules.
      limit = goesToClient && maxRows > 0 && !hasLimit() ? maxRows : limit;
      long offset = paging.offset(known);
      return limit == 0 ? 0 : limit > Paging.ALL - offset ? Paging.ALL : offset + limit;
    } catch (SQLException e) {
      // The source will say what it makes of such a value.
      return Paging.ALL;
    }
  }
}

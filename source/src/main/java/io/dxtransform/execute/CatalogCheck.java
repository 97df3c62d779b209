package io.dxtransform.execute;

import io.dxtransform.database.CommitProbe;
import io.dxtransform.database.Queries;
import io.dxtransform.error.SqlState;
import io.dxtransform.protection.CatalogCache;
import io.dxtransform.source.Source;
import io.dxtransform.source.Transactions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Makes sure that a plan still fits the catalog, each time it runs.
 *
 * <p>Where the source has a {@link CommitProbe}, that follows each of the plan's queries in the
 * same round trip. The query has its locks by then, so DDL that it waited for is seen too. Its rows
 * go to the client only if the check holds. Elsewhere the check comes before the statement.
 */
public final class CatalogCheck {
  /** A plan that was idle for this long may well be stale, so it is also checked before it runs. */
  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** The catalog is no longer what a plan was made for. Planning again may help. */
  public static final class Stale extends SQLException {
    private static final long serialVersionUID = 1;

    public Stale() {
      super(
          "dxtransform refused the statement: the tables or routines that it uses changed while it ran. Run it again.",
          SqlState.REFUSED.code());
    }
  }

  private final Source source;
  private final CatalogCache.Dependencies dependencies;
  private final @Nullable CommitProbe probe;
  private long heldNanos = System.nanoTime() - IDLE_NANOS;
  private Transactions.@Nullable Mark heldIn;

  public CatalogCheck(Source source, CatalogCache.Dependencies dependencies) {
    this.source = source;
    this.dependencies = dependencies;
    this.probe = source.database().commitProbe();
  }

  /** Whether the check can follow a query. */
  public boolean canFollow() {
    return probe != null;
  }

  /** Checks the plan for a statement that started at the given time. */
  public void require(long start) throws SQLException {
    if (!dependencies.holdSince(start)) {
      throw new Stale();
    }
  }

  /**
   * The same where a check will follow the query. In a transaction it comes first too, since a
   * stale plan that fails would end the transaction, perhaps because of a hidden row. A query that
   * cannot fail on a row needs that only once, after which its lock keeps its columns in place.
   */
  public void requireIfDoubtful(long start, boolean cannotFail) throws SQLException {
    if (start - heldNanos >= IDLE_NANOS
        || (source.inTransaction() && !(cannotFail && heldIn != null && heldIn.holds()))) {
      CommitProbe asked = Objects.requireNonNull(probe);
      requireAt(new Queries(source.connection()).list(asked.sql(), asked::markOf).get(0));
      heldIn = source.transactions().mark();
    }
  }

  /** Whether the plan fits the catalog now, however lately that was checked. */
  public boolean holdsNow() throws SQLException {
    return dependencies.holdNow();
  }

  /** SQL to send ahead of a query. It returns one result, unless it is empty. */
  String prefix() {
    return source.database().state().readOnlyPrefix();
  }

  /** The probe to send behind a query. */
  public String suffix() throws SQLException {
    return Objects.requireNonNull(probe).sql();
  }

  /**
   * Takes the results of a statement that ran with the prefix and suffix, and gives the query's.
   */
  List<ResultSet> verify(Statement statement) throws SQLException {
    List<ResultSet> results = new ArrayList<>(2);
    do {
      ResultSet result = statement.getResultSet();
      if (result != null) {
        results.add(result);
      }
    } while (statement.getMoreResults(Statement.KEEP_CURRENT_RESULT));
    requireAt(
        Queries.readAll(results.remove(results.size() - 1), Objects.requireNonNull(probe)::markOf)
            .get(0));
    return prefix().isEmpty() ? results : results.subList(1, results.size());
  }

  /** Checks the plan against what the probe said. */
  public void requireAt(String mark) throws SQLException {
    if (!dependencies.holdAt(mark)) {
      throw new Stale();
    }
    heldNanos = System.nanoTime();
  }
}

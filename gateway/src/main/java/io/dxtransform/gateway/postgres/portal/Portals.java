package io.dxtransform.gateway.postgres.portal;

import io.dxtransform.error.SqlState;
import io.dxtransform.gateway.postgres.query.DescribedPlan;
import io.dxtransform.gateway.postgres.query.Query;
import io.dxtransform.gateway.postgres.query.Relay;
import io.dxtransform.gateway.postgres.sql.Utility;
import io.dxtransform.gateway.postgres.wire.FormatCodes;
import io.dxtransform.gateway.postgres.wire.ResultColumn;
import io.dxtransform.gateway.postgres.wire.ServerError;
import io.dxtransform.gateway.postgres.wire.Values;
import io.dxtransform.guard.Command;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A client's portals and cursors by name, for as long as their transaction lasts. */
public final class Portals {
  /** Each may hold a script's state, so a client that never closes them must not fill the heap. */
  private static final int MOST = 1000;

  private static final int BYTES_PER_TOKEN = 200;
  private static final List<Command> END = List.of(Command.END);

  private final Relay relay;
  private final PreparedStatements statements;
  private final Map<String, Portal> byName = new HashMap<>();

  public Portals(Relay relay, PreparedStatements statements) {
    this.relay = relay;
    this.statements = statements;
  }

  /**
   * Makes a portal. Its query is not sent yet.
   *
   * @param formats null in the simple protocol, where a cursor decides them
   */
  public Portal bind(
      String name,
      ClientStatement statement,
      Values values,
      @Nullable FormatCodes formats,
      PortalAudit audit)
      throws SQLException, IOException {
    boolean ends = ClientStatement.endsTransaction(statement.text());
    ClientStatement.requireRunnable(relay, ends);
    values.formats().requireFor(values.size(), "parameters");
    if (values.size() != statement.parameterCount()) {
      throw formats == null
          ? new ServerError("42P02", "there is no parameter $" + statement.parameterCount())
          : new ServerError(
              "08P01",
              "bind message supplies "
                  + values.size()
                  + " parameters, but the prepared statement requires "
                  + statement.parameterCount());
    }
    requireFree(name);
    FormatCodes wanted = formats == null ? FormatCodes.TEXT : formats;
    Utility utility = statement.utility();
    Query query = statement.query();
    Values held = values;
    Portal portal;
    if (utility == null && query != null) {
      portal = new QueryPortal(this, query, values, wanted, audit);
    } else if (utility instanceof Utility.Execute execute) {
      held = statements.argumentsOf(execute, Objects.requireNonNull(statement.text()));
      portal = new QueryPortal(this, statements.queryOf(execute), held, wanted, audit);
    } else if (utility instanceof Utility.Fetch fetch) {
      portal =
          new FetchPortal(
              this, fetch, formats == null ? cursor(fetch.name()).formats : formats, audit);
    } else {
      portal = new UtilityPortal(relay, this, statements, statement, values, audit);
    }
    portal.endsTransaction = ends;
    put(name, portal, statement, held);
    return portal;
  }

  /** Sends the ParameterDescription and RowDescription of a statement. */
  public void describe(ClientStatement statement) throws SQLException, IOException {
    ClientStatement.requireRunnable(relay, ClientStatement.endsTransaction(statement.text()));
    Utility utility = statement.utility();
    Query query = statement.query();
    DescribedPlan plan = query == null ? null : query.describe();
    List<ResultColumn> columns = utility == null && plan != null ? plan.columns : null;
    if (utility instanceof Utility.Execute execute) {
      columns = statements.queryOf(execute).describe().columns;
    } else if (utility instanceof Utility.Fetch fetch
        && !fetch.moves()
        && byName.get(fetch.name()) instanceof QueryPortal cursor) {
      columns = cursor.open();
    }
    List<Integer> types = plan == null ? statement.declaredTypes() : plan.parameterTypes;
    relay.client.begin('t').int16(types.size());
    types.forEach(relay.client::int32);
    relay.client.end();
    ResultColumn.writeAll(columns, FormatCodes.TEXT, relay.client);
  }

  /** The unnamed portal gives way to the next. */
  void requireFree(String name) throws SQLException, IOException {
    Portal old = byName.get(name);
    if (old != null && !name.isEmpty() && !old.mayBeGone) {
      throw new ServerError("42P03", "cursor \"" + name + "\" already exists");
    } else if (old == null && byName.size() >= MOST) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "A session can have at most " + MOST + " open cursors and portals.");
    } else if (!name.isEmpty() && sizeOfNamed() > PreparedStatements.MOST_TOKENS) {
      throw SqlState.LIMIT_EXCEEDED.error(
          "The session's cursors and portals take too much of the gateway's memory. Close some.");
    }
    close(name);
  }

  private long sizeOfNamed() {
    return byName.entrySet().stream()
        .filter(entry -> !entry.getKey().isEmpty())
        .mapToLong(entry -> entry.getValue().size)
        .sum();
  }

  void put(String name, Portal portal, ClientStatement statement, Values values) {
    long bytes = 0;
    for (byte[] value : values.bytes()) {
      bytes += value == null ? 0 : value.length;
    }
    portal.size = PreparedStatements.size(name, statement) + bytes / BYTES_PER_TOKEN;
    byName.put(name, portal);
  }

  public Portal get(String name) throws ServerError {
    Portal portal = byName.get(name);
    if (portal == null) {
      throw new ServerError("34000", "portal \"" + name + "\" does not exist");
    }
    ClientStatement.requireRunnable(relay, portal.endsTransaction);
    return portal;
  }

  QueryPortal cursor(String name) throws ServerError {
    if (byName.get(name) instanceof QueryPortal cursor) {
      return cursor;
    }
    throw new ServerError("34000", "cursor \"" + name + "\" does not exist");
  }

  public void close(String name) throws IOException {
    Portal portal = byName.remove(name);
    if (portal != null) {
      portal.close();
    }
  }

  /** CLOSE. A null name is ALL. */
  void closeCursor(@Nullable String name) throws SQLException, IOException {
    if (name == null) {
      closeIf(QueryPortal.class::isInstance);
    } else {
      cursor(name);
      close(name);
    }
  }

  public void closeAll() throws IOException {
    closeIf(portal -> true);
  }

  private void closeIf(Predicate<Portal> doomed) throws IOException {
    for (Iterator<Portal> each = byName.values().iterator(); each.hasNext(); ) {
      Portal portal = each.next();
      if (doomed.test(portal)) {
        each.remove();
        portal.close();
      }
    }
  }

  /** Whether a commit runs a cursor whose errors could quote a raw value. */
  public boolean mayQuoteRawValues() {
    return byName.values().stream()
        .anyMatch(
            portal ->
                portal instanceof QueryPortal cursor && cursor.held && cursor.mayQuoteRawValues);
  }

  /** Follows what a statement other than a query has done, and whose tag is given. */
  void follow(List<Command> commands, String tag) throws SQLException, IOException {
    relay.session().sourceSession().ran(commands);
    if (tag.equals("ROLLBACK")) {
      doubtAll();
    }
    if (commands.contains(Command.END)) {
      relay.link().setInBlock(false);
      closeThoseOfTransaction();
    } else if (commands.contains(Command.BEGIN) || commands.contains(Command.UNDO)) {
      relay.link().setInBlock(true);
      if (tag.equals("COMMIT")) {
        closeThoseOfTransaction();
      }
    } else if (tag.equals("DISCARD ALL")) {
      closeAll();
      statements.deallocate(null);
      relay.statements().forgetAll();
    }
    if (commands.stream().anyMatch(Command::canChangeSession)) {
      relay.refreshSettings(commands.contains(Command.END) || tag.equals("DISCARD ALL"));
    }
  }

  /** Says that something was rolled back. Only the source knows which portals went with it. */
  public void doubtAll() {
    byName.values().forEach(portal -> portal.mayBeGone = true);
  }

  /** Says that a Sync has found the session outside a transaction. */
  public void endTransaction() throws IOException {
    relay.session().sourceSession().ran(END);
    closeThoseOfTransaction();
  }

  private void closeThoseOfTransaction() throws IOException {
    closeIf(portal -> !(portal instanceof QueryPortal cursor && cursor.held));
  }
}

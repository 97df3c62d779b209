package io.dxtransform.gateway.mysql.result;

import io.dxtransform.execute.Stages;
import io.dxtransform.gateway.mysql.packet.CharacterSet;
import io.dxtransform.gateway.mysql.packet.ClientPackets;
import io.dxtransform.gateway.mysql.packet.ColumnDefinition;
import io.dxtransform.gateway.mysql.packet.Commands;
import io.dxtransform.gateway.mysql.packet.Payload;
import io.dxtransform.gateway.mysql.packet.PayloadBuilder;
import io.dxtransform.gateway.mysql.packet.SourcePackets;
import io.dxtransform.gateway.mysql.sql.ClientSql;
import io.dxtransform.plan.Plan;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The statement that is prepared on the source for one of the client's, with its plan's SQL. */
public final class SourceStatement {
  private static final int READ_ONLY_CURSOR = 1;

  private final RelayedSession relay;

  /** Empty if nothing is prepared. */
  private String sql = "";

  private long generation;
  private int id;

  /** The definitions of a statement's parameters and columns. */
  public record Described(List<ColumnDefinition> parameters, List<ColumnDefinition> columns) {
    /** Answers COM_STMT_PREPARE. */
    public void write(RelayedSession relay, int id) throws IOException {
      ClientPackets client = relay.client();
      client.write(
          client.packet().int1(0).int4(id).int2(columns.size()).int2(parameters.size()).zeros(3));
      for (List<ColumnDefinition> part : List.of(parameters, columns)) {
        if (!part.isEmpty()) {
          relay.writeColumns(part);
          client.writeEof(relay.done());
        }
      }
    }
  }

  public SourceStatement(RelayedSession relay) {
    this.relay = relay;
  }

  int id() {
    return id;
  }

  /** Describes a plan as the client sees it, without running it. */
  public Described describe(Plan plan, ClientSql typed, CharacterSet charset) throws SQLException {
    List<ColumnDefinition> parameters = new ArrayList<>();
    while (parameters.size() < plan.parameters) {
      parameters.add(OwnResult.text("?", charset));
    }
    if (plan.explains) {
      return new Described(parameters, PlanRelay.explainColumns(charset));
    }
    ResultShape shape = new ResultShape(plan.query, typed, relay, true);
    FinalSql sent =
        new FinalSql(
            typed, plan.query.sql, List.of(), Stages.empty(relay.source(), plan.query.stages));
    Described real = prepare(sent.text);
    for (int i = 0; i < Math.min(sent.parameters.size(), real.parameters.size()); i++) {
      parameters.set(sent.parameters.get(i) - 1, real.parameters.get(i));
    }
    // The source cannot describe some statements before it runs them.
    return new Described(
        parameters, real.columns.isEmpty() ? real.columns : shape.shown(real.columns));
  }

  private Described prepare(String text) throws SQLException {
    close();
    SourcePackets upstream = relay.upstream();
    upstream.send(upstream.command(Commands.STMT_PREPARE).text(text));
    Payload prepared = upstream.read();
    prepared.skip(1);
    id = prepared.int4();
    sql = text;
    generation = relay.source().catalog().cache().generation();
    int columns = prepared.int2();
    int parameters = prepared.int2();
    return new Described(readPart(parameters), readPart(columns));
  }

  private List<ColumnDefinition> readPart(int count) throws SQLException {
    List<ColumnDefinition> definitions = relay.readColumns(count);
    if (count > 0) {
      relay.readEnd();
    }
    return definitions;
  }

  /** Sends COM_STMT_EXECUTE, and leaves the answer to the caller. */
  void execute(FinalSql sent, BoundParameters values, boolean cursor) throws SQLException {
    // The source read the text under the settings of that time, and the guard under today's.
    if (!sent.text.equals(sql) || generation != relay.source().catalog().cache().generation()) {
      prepare(sent.text);
    }
    SourcePackets upstream = relay.upstream();
    PayloadBuilder packet =
        upstream
            .command(Commands.STMT_EXECUTE)
            .int4(id)
            .int1(cursor ? READ_ONLY_CURSOR : 0)
            .int4(1);
    values.write(sent.parameters, packet);
    upstream.send(packet);
  }

  /** Closes its cursor, if it has one. */
  public void reset() throws SQLException {
    if (!sql.isEmpty()) {
      relay.upstream().run(relay.upstream().command(Commands.STMT_RESET).int4(id));
    }
  }

  public void close() throws SQLException {
    if (!sql.isEmpty()) {
      sql = "";
      relay.upstream().send(relay.upstream().command(Commands.STMT_CLOSE).int4(id));
    }
  }
}

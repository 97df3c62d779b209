package io.dxtransform.gateway.postgres.portal;

import io.dxtransform.copy.SourceTable;
import io.dxtransform.database.Queries;
import io.dxtransform.error.SqlState;
import io.dxtransform.gateway.postgres.query.Query;
import io.dxtransform.gateway.postgres.query.Relay;
import io.dxtransform.gateway.postgres.query.SourcePortal;
import io.dxtransform.gateway.postgres.sql.CopyOptions;
import io.dxtransform.gateway.postgres.sql.StatementText;
import io.dxtransform.gateway.postgres.sql.Utility;
import io.dxtransform.gateway.postgres.upstream.SourceLink;
import io.dxtransform.gateway.postgres.wire.BinaryValues;
import io.dxtransform.gateway.postgres.wire.FormatCodes;
import io.dxtransform.gateway.postgres.wire.ResultColumn;
import io.dxtransform.gateway.postgres.wire.ServerError;
import io.dxtransform.gateway.postgres.wire.Values;
import io.dxtransform.lexer.Token;
import io.dxtransform.source.Source;
import io.dxtransform.syntax.Paging;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Runs COPY ... TO STDOUT as a query, whose rows we format. The source's own COPY takes no
 * parameters, and so no stage, and its lines would have to be parsed for the steps.
 */
final class CopyOut {
  private final Relay relay;
  private final CopyOptions options;

  CopyOut(Relay relay, CopyOptions options) {
    this.relay = relay;
    this.options = options;
  }

  /** The query for a table's own rows. Like COPY, it leaves generated columns out. */
  static StatementText queryOf(Relay relay, Utility.CopyTable copy) throws SQLException {
    Source source = relay.source();
    String name = copy.table().parts().stream().map(Token::text).collect(Collectors.joining("."));
    String kind =
        new Queries(source.connection())
            .text(
                "SELECT relkind FROM pg_catalog.pg_class WHERE oid OPERATOR(pg_catalog.=) ?::pg_catalog.text::pg_catalog.regclass",
                name);
    if (!kind.equals("r")) {
      throw new ServerError(
              "42809",
              "cannot copy from \""
                  + copy.table().last().value()
                  + "\", which is not a plain table")
          .with('H', "Try the COPY (SELECT ...) TO variant.");
    }
    String columns = copy.columns();
    if (columns.isEmpty()) {
      // The refresh confirms what the first look-up found.
      source.catalog().find(copy.table().values());
      source.catalog().cache().refresh();
      SourceTable table = source.catalog().find(copy.table().values());
      columns =
          table == null
              ? "*"
              : table.visible().stream()
                  .filter(field -> !table.relation().generated().containsKey(field))
                  .mapToObj(table::quotedName)
                  .collect(Collectors.joining(", "));
    }
    return StatementText.own("SELECT " + columns + " FROM ONLY " + name, source.dialect());
  }

  /** Gives the number of rows. */
  long run(StatementText text, SourcePortal.PlanListener listener)
      throws SQLException, IOException {
    Query query = new Query(relay, text, List.of(), false);
    List<ResultColumn> columns = query.describe().columns;
    if (columns == null || text.parameters() > 0) {
      throw new ServerError("0A000", "COPY needs a query that returns rows, and has no parameters");
    }
    List<byte[]> heading = askSource(columns);
    CopyRows sink = sink(columns);
    boolean binary = sink instanceof CopyRows.Binary;
    try (SourcePortal portal =
        new SourcePortal(
            query, Values.NONE, binary ? FormatCodes.BINARY : FormatCodes.TEXT, listener)) {
      portal.open();
      relay.client.begin('H').bytes(heading.get(0)).end();
      if (!binary && heading.size() > 1) {
        relay.client.begin('d').bytes(heading.get(1)).end();
      }
      long rows = portal.execute(Paging.ALL, sink, false).count();
      sink.finish();
      relay.client.begin('c').end();
      return rows;
    }
  }

  /**
   * Has the source copy no rows of such columns, which checks the options. It gives the bodies of
   * the CopyOutResponse and of any header.
   */
  private List<byte[]> askSource(List<ResultColumn> columns) throws SQLException, IOException {
    SourceLink link = relay.link();
    String list =
        columns.stream()
            .map(column -> "NULL AS " + relay.source().dialect().quote(column.name()))
            .collect(Collectors.joining(", "));
    link.execute(
        relay
            .statements()
            .parse(
                null,
                "COPY (SELECT " + list + " WHERE false) TO STDOUT " + options.sql(),
                List.of()),
        FormatCodes.TEXT);
    link.sendOwn();
    List<byte[]> bodies = new ArrayList<>();
    for (int type = link.next(); type != SourceLink.END; type = link.next()) {
      if (type == 'E') {
        throw link.readError().with(ServerError.POSITION, null);
      } else if (type == 'H' || type == 'd') {
        bodies.add(link.in().load(SourceLink.LONGEST_HELD).bytes(link.in().left()));
      }
    }
    return bodies;
  }

  private CopyRows sink(List<ResultColumn> columns) throws SQLException, IOException {
    if (!text("ENCODING", "utf8").matches("(?i)utf-?8|unicode")) {
      throw SqlState.refusal("this COPY", "the gateway writes only UTF-8", "Leave ENCODING out");
    }
    String format = text("FORMAT", "text");
    if (format.equals("binary")) {
      return new CopyRows.Binary(relay.client);
    } else if (format.equals("text")) {
      return new CopyRows.Text(
          relay.client, character("DELIMITER", '\t'), BinaryValues.TEXT.apply(text("NULL", "\\N")));
    }
    List<Token> named = options.values().getOrDefault("FORCE_QUOTE", List.of());
    boolean[] forced = new boolean[columns.size()];
    for (int i = 0; i < forced.length; i++) {
      String name = columns.get(i).name();
      forced[i] =
          named.stream()
              .anyMatch(
                  token ->
                      token.is("*")
                          || (token.type() != Token.Type.SYMBOL && token.value().equals(name)));
    }
    byte quote = character("QUOTE", '"');
    return new CopyRows.Csv(
        relay.client,
        character("DELIMITER", ','),
        BinaryValues.TEXT.apply(text("NULL", "")),
        quote,
        character("ESCAPE", (char) quote),
        forced);
  }

  private byte character(String option, char usual) throws SQLException, IOException {
    return (byte) text(option, String.valueOf(usual)).charAt(0);
  }

  /** The source reads a string for us, whatever its quotes and escapes. */
  private String text(String option, String usual) throws SQLException, IOException {
    List<Token> value = options.values().getOrDefault(option, List.of());
    if (value.isEmpty() || value.get(0).type() != Token.Type.STRING) {
      return value.isEmpty() ? usual : value.get(0).value();
    }
    return new String(
        Objects.requireNonNull(Query.row(relay, "SELECT " + value.get(0).text()).get(0)),
        StandardCharsets.UTF_8);
  }
}

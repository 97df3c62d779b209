package io.dxtransform.gateway.postgres.query;

import io.dxtransform.database.Stage;
import io.dxtransform.database.WireParameter;
import io.dxtransform.execute.UserTextPositions;
import io.dxtransform.gateway.postgres.sql.StatementText;
import io.dxtransform.gateway.postgres.wire.FormatCodes;
import io.dxtransform.gateway.postgres.wire.MessageWriter;
import io.dxtransform.gateway.postgres.wire.Values;
import io.dxtransform.lexer.Sql;
import io.dxtransform.lexer.Token;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import org.postgresql.core.Parser;

/**
 * A plan's SQL with its literals and stages filled in. The client's parameters keep their numbers,
 * and ours follow them.
 */
final class SourceSql implements Sql.Filler {
  private final Sql sql;
  private final List<String> literals;
  private final boolean bindsKey;
  private final List<Stage> stages;
  private final List<Integer> clientTypes;
  private final List<WireParameter> own = new ArrayList<>(0);
  private final Map<Integer, String> selects = new HashMap<>(0);
  private final Relay relay;
  private @Nullable String text;

  /** With {@code bindsKey}, the one literal is a whole number that travels as a parameter. */
  SourceSql(
      Relay relay,
      Sql sql,
      List<String> literals,
      boolean bindsKey,
      List<Stage> stages,
      List<Integer> clientTypes) {
    this.relay = relay;
    this.sql = sql;
    this.literals = literals;
    this.bindsKey = bindsKey;
    this.stages = stages;
    this.clientTypes = clientTypes;
  }

  /** Adds a Parse to the next batch, and gives the statement's name. The key is as for that. */
  String parse(@Nullable Object key) throws SQLException, IOException {
    if (text == null) {
      Sql plain = new Sql();
      for (Token token : sql.tokens()) {
        boolean doubled = token.type() == Token.Type.OURS && token.text().contains("??");
        plain.add(doubled ? Token.ours(asPgjdbcSends(token.text())) : token);
      }
      text = plain.write(this, false);
    }
    List<Integer> types = new ArrayList<>(clientTypes);
    if (bindsKey) {
      types.add(Oid.INT8);
    }
    own.forEach(parameter -> types.add(parameter.typeOid()));
    return relay.statements().parse(key, text, types);
  }

  /** The planner writes the operator ? of a rule's condition as pgjdbc wants it. */
  private String asPgjdbcSends(String ours) throws SQLException {
    boolean standard = !relay.source().dialect().settings().backslashEscapes();
    return Parser.parseJdbcSql(ours, standard, false, false, false, false).get(0).nativeSql;
  }

  /** Adds a Bind to the next batch. A stage goes from its file to the socket. */
  void bind(String portal, String statement, Values values, FormatCodes results)
      throws SQLException, IOException {
    List<byte @Nullable []> inMemory = values.bytes();
    if (bindsKey) {
      inMemory = new ArrayList<>(inMemory);
      inMemory.add(literals.get(0).getBytes(StandardCharsets.US_ASCII));
    }
    int count = inMemory.size() + own.size();
    long length = portal.length() + statement.length() + 6L + 6L * count + results.length();
    for (byte[] value : inMemory) {
      length += value == null ? 0 : value.length;
    }
    for (WireParameter parameter : own) {
      length += parameter.length();
    }
    MessageWriter out = relay.link().out();
    OutputStream body = out.begin('B', Math.toIntExact(length));
    out.string(portal).string(statement).int16(count);
    for (int i = 0; i < inMemory.size(); i++) {
      out.int16(i < values.size() && values.formats().isBinary(i) ? 1 : 0);
    }
    own.forEach(parameter -> out.int16(parameter.format()));
    out.int16(count);
    inMemory.forEach(out::value);
    SQLException failure = null;
    for (WireParameter parameter : own) {
      out.int32(parameter.length());
      failure = write(parameter, body, failure);
    }
    results.write(out);
    if (failure != null) {
      relay.link().send(false);
      throw failure;
    }
  }

  /**
   * A message that has been started must be finished, so after a failure zeros take the place of
   * values.
   */
  private static @Nullable SQLException write(
      WireParameter parameter, OutputStream body, @Nullable SQLException earlier)
      throws IOException {
    SQLException failure = earlier;
    try {
      if (failure == null) {
        parameter.writeTo(body);
        return null;
      }
    } catch (SQLException e) {
      failure = e;
    }
    byte[] zeros = new byte[8192];
    for (int left = parameter.length(); left > 0; left -= zeros.length) {
      body.write(zeros, 0, Math.min(left, zeros.length));
    }
    return failure;
  }

  /** Where a position in this SQL lies in the client's statement; 0 if it lies in SQL of ours. */
  int positionIn(StatementText typed, int position) {
    return UserTextPositions.inUsersText(
        position, sql.tokens(), this::written, typed.tokens().slice(typed.tokens().all()));
  }

  private String written(Token token) {
    if (token.type() == Token.Type.STAGE) {
      return selects.getOrDefault(token.slot(), "");
    }
    return token.slot() == 0 || token.type() == Token.Type.PARAMETER
        ? token.text()
        : literal(token.slot());
  }

  @Override
  public String literal(int slot) {
    return bindsKey ? "$" + (clientTypes.size() + 1) : literals.get(slot - 1);
  }

  @Override
  public void parameter(int number) {}

  @Override
  public String stage(int slot) throws SQLException {
    if (!selects.containsKey(slot)) {
      selects.put(slot, stages.get(slot).select(clientTypes.size() + own.size() + 1, own));
    }
    return Objects.requireNonNull(selects.get(slot));
  }
}

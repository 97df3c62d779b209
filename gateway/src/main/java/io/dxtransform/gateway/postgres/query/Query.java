package io.dxtransform.gateway.postgres.query;

import io.dxtransform.error.SqlState;
import io.dxtransform.execute.Parameters;
import io.dxtransform.execute.Request;
import io.dxtransform.gateway.postgres.sql.StatementText;
import io.dxtransform.gateway.postgres.wire.FormatCodes;
import io.dxtransform.gateway.postgres.wire.ServerError;
import io.dxtransform.gateway.postgres.wire.Values;
import io.dxtransform.lexer.ParameterStyle;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Words;
import io.dxtransform.session.PreparedPlan;
import io.dxtransform.session.Session;
import io.dxtransform.syntax.Operand;
import io.dxtransform.syntax.Paging;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;

/** A statement that goes to the planner. It is planned anew whenever the catalog has changed. */
public final class Query {
  /** The OIDs of types that users made start here. Such a type may be a domain with checks. */
  private static final int FIRST_USER_OID = 16384;

  /** The type oid, its aliases such as regclass, and their arrays. */
  private static final Set<Integer> OBJECT_IDS =
      Set.of(
          24, 26, 1008, 1028, 2202, 2203, 2204, 2205, 2206, 2207, 2208, 2209, 2210, 2211, 3734,
          3735, 3769, 3770, 4089, 4090, 4096, 4097, 4191, 4192);

  private static final Words LIKE = new Words("LIKE ILIKE ~~");

  final Relay relay;
  final StatementText text;

  /** The types that the client gave the parameters, with 0 for each that it left open. */
  final List<Integer> declaredTypes;

  /** Whether the client has prepared it under a name, and so will run it again. */
  final boolean named;

  private final Session.Text streamed;
  private final Session.Text unstreamed;
  private final Parameters usualKinds;
  private final List<String> typeNames = new ArrayList<>(0);

  /** The indexes of the parameters that are patterns of LIKE. */
  private final Set<Integer> patterns = new HashSet<>(0);

  private @Nullable DescribedPlan promised;
  private @Nullable List<String> parameterTypeNames;

  public Query(Relay relay, StatementText text, List<Integer> types, boolean named)
      throws SQLException {
    this.relay = relay;
    this.text = text;
    this.named = named;
    if (text.parameters() > 0xffff) {
      throw SqlState.LIMIT_EXCEEDED.error("A statement can have at most 65535 parameters.");
    }
    declaredTypes = new ArrayList<>(types);
    declaredTypes.addAll(Collections.nCopies(Math.max(0, text.parameters() - types.size()), 0));
    for (int type : types) {
      if (Integer.compareUnsigned(type, FIRST_USER_OID) >= 0) {
        typeNames.add(relay.typeName(type));
      }
    }
    for (int at = 1; text.parameters() > 0 && at < text.tokens().size(); at++) {
      Token token = text.tokens().get(at);
      if (token.type() == Token.Type.PARAMETER && LIKE.has(text.tokens().get(at - 1))) {
        patterns.add(token.slot() - 1);
      }
    }
    streamed = new Session.Text(text.sql(), ParameterStyle.NUMBERED, true);
    unstreamed = new Session.Text(text.sql(), ParameterStyle.NUMBERED, false);
    usualKinds = kinds(Values.NONE);
  }

  public StatementText text() {
    return text;
  }

  public int parameterCount() {
    return declaredTypes.size();
  }

  /** The parameters and columns, as the catalog is now. The client may rely on them from now on. */
  public DescribedPlan describe() throws SQLException, IOException {
    DescribedPlan described =
        new PlanAttempts(this)
            .run(
                attempt -> {
                  PreparedPlan prepared = attempt.plan(Values.NONE, true);
                  prepared.check.require(attempt.start);
                  return attempt.describe();
                });
    promise(described);
    return described;
  }

  /** The parameters' types as a cast names them. */
  public List<String> parameterTypeNames() throws SQLException, IOException {
    if (parameterTypeNames == null) {
      List<String> names = new ArrayList<>();
      for (int type : (promised == null ? describe() : promised).parameterTypes) {
        names.add(relay.typeName(type));
      }
      parameterTypeNames = names;
    }
    return parameterTypeNames;
  }

  /** Fails, as PostgreSQL does, if DDL has changed the columns that the client knows of. */
  void promise(DescribedPlan now) throws ServerError {
    if (promised != null && promised != now && !promised.hasColumnsOf(now)) {
      // Clients know this error by its routine, and prepare the statement again.
      throw new ServerError("0A000", "cached plan must not change result type")
          .with(ServerError.ROUTINE, "RevalidateCachedQuery");
    }
    promised = now;
  }

  /** The plan for some values. The request gets the literals that it is to be filled with. */
  PreparedPlan plan(Values values, boolean streams, Request request, long start)
      throws SQLException {
    boolean usual = true;
    for (int index : patterns) {
      usual &= !mayEndInEscape(values, index);
    }
    request.setParameters(usual ? usualKinds : kinds(values));
    return relay.session().sourceSession().plan(streams ? streamed : unstreamed, request, start);
  }

  /**
   * All that a plan depends on is whether a comparison with a value can fail for some rows. LIKE
   * does with a pattern that ends in its escape character, and a number does if it must become an
   * OID or a float.
   */
  private Parameters kinds(Values values) throws SQLException {
    Parameters kinds = new Parameters();
    for (int i = 0; i < text.parameters(); i++) {
      boolean unsafe =
          OBJECT_IDS.contains(declaredTypes.get(i))
              || (patterns.contains(i) && mayEndInEscape(values, i));
      kinds.set(
          i + 1,
          unsafe ? "\\" : mayBeFloat(declaredTypes.get(i)) ? (Object) 0.0 : "",
          (statement, position) -> statement.setNull(position, Types.OTHER));
    }
    typeNames.forEach(kinds::nameType);
    return kinds;
  }

  /** A user's type may be a domain over one. */
  private static boolean mayBeFloat(int type) {
    return type == Oid.FLOAT4
        || type == Oid.FLOAT8
        || Integer.compareUnsigned(type, FIRST_USER_OID) >= 0;
  }

  /** A type such as name or bpchar can cut a value short after any backslash. */
  private boolean mayEndInEscape(Values values, int index) {
    byte[] value = index < values.size() ? values.bytes().get(index) : null;
    String pattern = value == null ? "" : new String(value, StandardCharsets.ISO_8859_1);
    int type = declaredTypes.get(index);
    boolean staysWhole = type == Oid.UNSPECIFIED || type == Oid.TEXT || type == Oid.VARCHAR;
    return staysWhole ? Operand.mayEndInEscape(pattern) : pattern.contains("\\");
  }

  Request newRequest() {
    boolean prepared = text.parameters() > 0 || !typeNames.isEmpty();
    return new Request(relay.source().connection(), prepared, false);
  }

  /** Runs a query of our own making under the guard, and gives its one row as text. */
  public static List<byte @Nullable []> row(Relay relay, String sql)
      throws SQLException, IOException {
    Query query =
        new Query(relay, StatementText.own(sql, relay.source().dialect()), List.of(), false);
    List<byte @Nullable []> row = new ArrayList<>();
    try (SourcePortal portal =
        new SourcePortal(query, Values.NONE, FormatCodes.TEXT, prepared -> {})) {
      portal.execute(
          Paging.ALL,
          (bytes, from, length) ->
              row.add(length < 0 ? null : Arrays.copyOfRange(bytes, from, from + length)),
          false);
    }
    return row;
  }
}

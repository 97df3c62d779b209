package io.dxtransform.lexer;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** SQL made of the user's tokens and our own text, with places for values that come later. */
public final class Sql {
  /** Supplies what differs between executions. */
  public interface Filler {
    /** The literal of a slot, as typed. */
    String literal(int slot);

    /** Notes that the user's parameter of this number comes next. */
    void parameter(int number) throws SQLException;

    /** The SELECT of a stage's rows. */
    String stage(int slot) throws SQLException;
  }

  private List<Token> tokens = new ArrayList<>();
  private boolean binds;

  /** Text of ours that holds this many question marks, for the parameters from 1 on. */
  public static Sql withParameters(String ours, int count) {
    Sql sql = new Sql().add(ours);
    for (int number = 1; number <= count; number++) {
      sql.add(new Token(Token.Type.PARAMETER, "", "", "", "", number));
    }
    return sql;
  }

  public Sql add(String ours) {
    return add(Token.ours(ours));
  }

  public Sql add(Token token) {
    tokens.add(token);
    binds |= token.type() == Token.Type.PARAMETER || token.type() == Token.Type.STAGE;
    return this;
  }

  public Sql add(List<Token> more) {
    more.forEach(this::add);
    return this;
  }

  public Sql add(Sql more) {
    return add(more.tokens);
  }

  /** Adds a condition to a WHERE clause that this SQL holds, or starts that clause. */
  public Sql and(Sql condition) {
    return add(isEmpty() ? " WHERE (" : " AND (").add(condition).add(")");
  }

  public Sql and(@Nullable String condition) {
    return condition == null ? this : and(new Sql().add(condition));
  }

  /** Tokens without parameters as text. pgjdbc reads ?? as a question mark in any statement. */
  public static String text(List<Token> tokens) {
    return tokens.stream()
        .map(
            token ->
                token.lead()
                    + (token.type() == Token.Type.SYMBOL
                        ? token.text().replace("?", "??")
                        : token.text()))
        .collect(Collectors.joining())
        .trim();
  }

  /** Makes it unmodifiable, so that a plan can hold it. */
  public Sql frozen() {
    tokens = Collections.unmodifiableList(tokens);
    return this;
  }

  public List<Token> tokens() {
    return tokens;
  }

  /** About how many characters it has. */
  public long length() {
    return tokens.stream().mapToLong(token -> token.text().length()).sum();
  }

  public boolean isEmpty() {
    return tokens.isEmpty();
  }

  /** Whether it has parameters, and so must be prepared. */
  public boolean binds() {
    return binds;
  }

  /**
   * Writes the text. For a prepared statement, pgjdbc wants {@code ?} for {@code $1}, and an
   * operator's question mark doubled.
   */
  public String write(Filler filler, boolean prepared) throws SQLException {
    StringBuilder text = new StringBuilder(16 * tokens.size());
    for (Token token : tokens) {
      text.append(token.lead());
      switch (token.type()) {
        case STAGE:
          text.append(filler.stage(token.slot()));
          break;
        case PARAMETER:
          filler.parameter(token.slot());
          text.append(prepared && token.text().startsWith("$") ? "?" : token.text());
          break;
        case SYMBOL:
          boolean doubles = prepared && token.text().indexOf('?') >= 0;
          // MySQL's drivers take any two dashes for a comment, though the server does not.
          boolean dashes = prepared && token.is("-") && text.charAt(text.length() - 1) == '-';
          text.append(dashes ? " " : "")
              .append(doubles ? token.text().replace("?", "??") : token.text());
          break;
        default:
          text.append(token.slot() == 0 ? token.text() : filler.literal(token.slot()));
      }
    }
    return text.toString();
  }
}

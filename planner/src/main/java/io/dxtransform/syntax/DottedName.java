package io.dxtransform.syntax;

import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Names joined by dots, the last of which may be a star. */
public final class DottedName {
  /** Words that are values, so no column's name unless quoted. */
  private static final Words VALUES =
      new Words(
          "NULL TRUE FALSE USER CURRENT_USER SESSION_USER SYSTEM_USER CURRENT_ROLE CURRENT_DATE"
              + " CURRENT_TIME CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP CURRENT_SCHEMA"
              + " CURRENT_CATALOG UTC_DATE UTC_TIME UTC_TIMESTAMP ROWNUM SYSDATE DEFAULT NOT CASE"
              + " DISTINCT BINARY INTERVAL SELECT");

  private final List<Token> parts;
  private final Span span;

  private DottedName(List<Token> parts, Span span) {
    this.parts = parts;
    this.span = span;
  }

  /** The name that starts at an index, or null. */
  public static @Nullable DottedName at(Tokens tokens, int from) {
    if (!tokens.get(from).isName()) {
      return null;
    }
    List<Token> parts = new ArrayList<>(2);
    int at = from;
    parts.add(tokens.get(at));
    while (tokens.get(at).isName()
        && tokens.get(at + 1).is(".")
        && (tokens.get(at + 2).isName() || tokens.get(at + 2).is("*"))) {
      at += 2;
      parts.add(tokens.get(at));
    }
    return new DottedName(parts, new Span(from, at + 1));
  }

  /** The reference to a column that starts at an index, or null if something else does. */
  public static @Nullable DottedName column(Tokens tokens, int from) {
    DottedName name = at(tokens, from);
    if (name == null || name.isStar() || VALUES.has(name.parts.get(0))) {
      return null;
    }
    Token next = tokens.get(name.span.to());
    return next.is("(") || next.type() == Token.Type.STRING ? null : name;
  }

  public List<Token> parts() {
    return parts;
  }

  public List<String> values() {
    return parts.stream().map(Token::value).collect(Collectors.toList());
  }

  public Token last() {
    return parts.get(parts.size() - 1);
  }

  /** The part before the last, or null. */
  public @Nullable Token qualifier() {
    return parts.size() > 1 ? parts.get(parts.size() - 2) : null;
  }

  public boolean isStar() {
    return last().is("*");
  }

  public Span span() {
    return span;
  }

  @Override
  public String toString() {
    return String.join(".", values());
  }
}

package io.dxtransform.lexer;

import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A statement's tokens, with its brackets paired. Immutable. */
public final class Tokens {
  public static final int DEEPEST = 500;
  private static final Token NONE = new Token(Token.Type.END, "", "", "", "", 0);
  private static final String OPENERS = "([{";
  private static final String CLOSERS = ")]}";

  private final List<Token> tokens;
  private final int[] partners;

  public Tokens(List<Token> tokens) throws SQLException {
    this.tokens = tokens;
    this.partners = new int[tokens.size()];
    int[] open = new int[Math.min(DEEPEST, tokens.size())];
    int depth = 0;
    for (int i = 0; i < partners.length; i++) {
      partners[i] = i;
      if (bracket(i, OPENERS) >= 0) {
        requireShallow(depth + 1);
        open[depth++] = i;
      } else if (bracket(i, CLOSERS) >= 0) {
        if (depth == 0 || bracket(open[--depth], OPENERS) != bracket(i, CLOSERS)) {
          throw Lexer.unreadable("its brackets do not pair up");
        }
        partners[open[depth]] = i;
        partners[i] = open[depth];
      }
    }
    if (depth > 0) {
      throw Lexer.unreadable("its brackets do not pair up");
    }
  }

  static void requireShallow(int depth) throws SQLException {
    if (depth > DEEPEST) {
      throw SqlState.LIMIT_EXCEEDED.error("The statement nests deeper than " + DEEPEST + ".");
    }
  }

  private int bracket(int at, String brackets) {
    Token token = tokens.get(at);
    return token.type() == Token.Type.SYMBOL ? brackets.indexOf(token.text().charAt(0)) : -1;
  }

  public int size() {
    return tokens.size();
  }

  /** The token at any index; one of type END outside the statement. */
  public Token get(int at) {
    return at >= 0 && at < partners.length ? tokens.get(at) : NONE;
  }

  /** Whether these keywords stand one after another from an index on. */
  public boolean are(int at, String... keywords) {
    for (int i = 0; i < keywords.length; i++) {
      if (!get(at + i).is(keywords[i])) {
        return false;
      }
    }
    return true;
  }

  public boolean opens(int at) {
    return partner(at) > at;
  }

  /** The other bracket of a pair, or the index itself. */
  public int partner(int at) {
    return at >= 0 && at < partners.length ? partners[at] : at;
  }

  /** The index after a token or, if it opens brackets, after those. */
  public int after(int at) {
    return Math.max(at, partner(at)) + 1;
  }

  public List<Token> slice(int from, int to) {
    return tokens.subList(from, to);
  }

  public List<Token> slice(Span span) {
    return slice(span.from(), span.to());
  }

  /** The parts of a span between separators that stand outside brackets. */
  public List<Span> split(Span span, String separator) {
    List<Span> parts = new ArrayList<>();
    int start = span.from();
    for (int i = start; i < span.to(); i = after(i)) {
      if (get(i).is(separator)) {
        parts.add(new Span(start, i));
        start = i + 1;
      }
    }
    if (start < span.to()) {
      parts.add(new Span(start, span.to()));
    }
    return parts;
  }

  /** A span as it was typed. */
  public String text(Span span) {
    StringBuilder text = new StringBuilder();
    for (int i = span.from(); i < span.to(); i++) {
      text.append(i == span.from() ? "" : get(i).lead()).append(get(i).text());
    }
    return text.toString();
  }

  public Span all() {
    return new Span(0, size());
  }
}

package io.dxtransform.gateway.postgres.sql;

import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The options of a COPY, in the present syntax or the old one. The source judges them.
 *
 * @param sql all of them, as typed
 * @param values the tokens after each option, by its name in the present syntax, in capitals
 */
public record CopyOptions(String sql, Map<String, List<Token>> values) {
  private static final Set<String> KNOWN =
      Set.of("FORMAT", "DELIMITER", "NULL", "HEADER", "QUOTE", "ESCAPE", "FORCE_QUOTE", "ENCODING");

  /** Null if the tokens from an index on hold anything but known options and their constants. */
  static @Nullable CopyOptions read(Tokens tokens, int from) {
    int at = tokens.get(from).is("WITH") ? from + 1 : from;
    Map<String, List<Token>> values = new HashMap<>();
    if (tokens.get(at).is("(") && tokens.after(at) == tokens.size()) {
      for (Span option : tokens.split(new Span(at + 1, tokens.size() - 1), ",")) {
        values.put(
            tokens.get(option.from()).value().toUpperCase(Locale.ROOT),
            tokens.slice(Math.min(option.from() + 1, option.to()), option.to()));
      }
    } else {
      while (at < tokens.size()) {
        at = readOld(tokens, at, values);
      }
    }
    boolean plain = values.values().stream().flatMap(List::stream).allMatch(CopyOptions::isPlain);
    return plain && KNOWN.containsAll(values.keySet())
        ? new CopyOptions(StatementText.write(tokens.slice(from, tokens.size())), values)
        : null;
  }

  /** Reads one option such as CSV, {@code NULL AS ''} or {@code FORCE QUOTE a, b}. */
  private static int readOld(Tokens tokens, int at, Map<String, List<Token>> values) {
    Token word = tokens.get(at);
    if (word.is("CSV") || word.is("BINARY")) {
      values.put("FORMAT", List.of(word));
      return at + 1;
    } else if (word.is("HEADER")) {
      values.put("HEADER", List.of());
      return at + 1;
    }
    boolean forces = tokens.are(at, "FORCE", "QUOTE");
    int start = Math.min(forces || tokens.get(at + 1).is("AS") ? at + 2 : at + 1, tokens.size());
    int end = start + 1;
    while (forces && tokens.get(end).is(",")) {
      end += 2;
    }
    values.put(
        forces ? "FORCE_QUOTE" : word.keyword(), tokens.slice(start, Math.min(end, tokens.size())));
    return end;
  }

  private static boolean isPlain(Token token) {
    return token.isName()
        || token.type() == Token.Type.STRING
        || token.type() == Token.Type.NUMBER
        || token.keyword().matches("[(),*]");
  }
}

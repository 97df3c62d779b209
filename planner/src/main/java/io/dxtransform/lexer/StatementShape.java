package io.dxtransform.lexer;

import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/**
 * A query with its compared literals taken out, so that {@code WHERE id = 1} and {@code WHERE id =
 * 2} share one cached plan. Each such literal gets a slot: a number by which an execution supplies
 * it.
 */
public final class StatementShape {
  private static final Words COMPARISONS = new Words("= < > <= >= <> !=");

  private final List<Token> tokens;
  private final List<String> literals = new ArrayList<>();
  private final String key;

  public StatementShape(List<Token> original) {
    tokens = new ArrayList<>(original);
    StringBuilder text = new StringBuilder(128);
    boolean query = !tokens.isEmpty() && tokens.get(0).is("SELECT");
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      text.append(token.lead());
      if (query && i > 0 && COMPARISONS.has(tokens.get(i - 1)) && varies(token)) {
        literals.add(token.text());
        tokens.set(i, token.withSlot(literals.size()));
        // The lexer refuses a NUL, so no other text gives the same key.
        text.append('\0').append(token.type().name());
      } else {
        text.append(token.text());
      }
    }
    key = text.toString();
  }

  private static boolean varies(Token token) {
    return token.type() == Token.Type.NUMBER
        ? StringUtils.isNumeric(token.text())
        : token.type() == Token.Type.STRING && token.text().charAt(0) == '\'';
  }

  /** The tokens, in which the literals that vary have slots. */
  public List<Token> tokens() {
    return tokens;
  }

  /** The literals as typed, in the order of their slots. */
  public List<String> literals() {
    return literals;
  }

  public String key() {
    return key;
  }
}

package io.dxtransform.syntax;

import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads expressions whose value does not depend on any row. */
final class Constants {
  private static final Words CLOCKS =
      new Words("CURRENT_DATE CURRENT_TIMESTAMP CURRENT_TIME LOCALTIMESTAMP LOCALTIME");
  private static final Words TIME_TYPES = new Words("DATE TIME TIMESTAMP TIMESTAMPTZ DATETIME");
  private static final Words UNITS = new Words("YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND");
  private static final Words TYPE_WORDS = new Words("VARYING PRECISION WITH WITHOUT TIME ZONE");
  private static final Words ARITHMETIC = new Words("+ - * /");

  /** Functions that compute a time from their arguments and the clock. */
  private static final Words TIME_FUNCTIONS =
      new Words("NOW CURDATE DATE DATE_TRUNC DATE_ADD DATE_SUB TO_DATE TO_TIMESTAMP STR_TO_DATE");

  /** PostgreSQL converts a bigint column to compare it with these, and fails on a large value. */
  private static final Pattern OBJECT_IDS =
      Pattern.compile(
          "(?i)_?(oid|reg(class|collation|config|dictionary|namespace|oper|operator|proc|procedure|role|type))");

  private final Tokens tokens;
  private final IntFunction<Operand> parameters;

  /** The index after the constant that was read last. */
  int at;

  Constants(Tokens tokens, IntFunction<Operand> parameters) {
    this.tokens = tokens;
    this.parameters = parameters;
  }

  /** Reads the constant that starts at an index, or returns null if none does. */
  @Nullable Operand read(int from) {
    at = from;
    Operand value = term();
    while (value != null && ARITHMETIC.has(tokens.get(at))) {
      at++;
      Operand next = term();
      value =
          next == null
              ? null
              : merge(
                  value,
                  next,
                  value == Operand.TIME || next == Operand.TIME ? Operand.TIME : Operand.NUMBER);
    }
    return value;
  }

  private static Operand merge(Operand left, Operand right, Operand result) {
    return left == Operand.UNSAFE || right == Operand.UNSAFE ? Operand.UNSAFE : result;
  }

  private @Nullable Operand term() {
    boolean signed = tokens.get(at).is("-") || tokens.get(at).is("+");
    at += signed ? 1 : 0;
    Operand value = primary();
    while (value != null && tokens.get(at).is("::")) {
      value = cast(value, at + 1);
    }
    return signed && value != null ? merge(value, value, Operand.NUMBER) : value;
  }

  private @Nullable Operand primary() {
    Token token = tokens.get(at++);
    Token next = tokens.get(at);
    if (token.type() == Token.Type.NUMBER || token.is("TRUE") || token.is("FALSE")) {
      return Operand.NUMBER;
    } else if (token.type() == Token.Type.STRING) {
      return Operand.TEXT;
    } else if (token.type() == Token.Type.PARAMETER) {
      return parameters.apply(token.slot());
    } else if (token.is("NULL")) {
      return Operand.NOTHING;
    } else if (token.is("{") && !next.is("FN")) {
      at = tokens.after(at - 1);
      return Operand.TIME;
    } else if (token.is("(")) {
      Operand value = read(at);
      return tokens.get(at++).is(")") ? value : null;
    } else if (token.is("CAST") && next.is("(")) {
      Operand value = read(at + 1);
      value = value != null && tokens.get(at).is("AS") ? cast(value, at + 1) : null;
      return tokens.get(at++).is(")") ? value : null;
    } else if (token.is("INTERVAL")
        && (next.type() == Token.Type.STRING || next.type() == Token.Type.NUMBER)) {
      at += UNITS.has(tokens.get(at + 1)) ? 2 : 1;
      return Operand.TIME;
    } else if (TIME_TYPES.has(token) && next.type() == Token.Type.STRING) {
      at++;
      return Operand.TIME;
    } else if ((TIME_FUNCTIONS.has(token) || CLOCKS.has(token)) && next.is("(")) {
      return arguments();
    } else if (token.value().matches("(?i)_(utf8(mb[34])?|latin1)")
        && next.type() == Token.Type.STRING) {
      at++;
      return Operand.TEXT;
    }
    return CLOCKS.has(token) ? Operand.TIME : null;
  }

  private @Nullable Operand arguments() {
    int close = tokens.partner(at);
    Operand result = Operand.TIME;
    while (at + 1 < close) {
      Operand argument = read(at + 1);
      if (argument == null || (at != close && !tokens.get(at).is(","))) {
        return null;
      }
      result = merge(result, argument, Operand.TIME);
    }
    at = close + 1;
    return result;
  }

  private @Nullable Operand cast(Operand value, int type) {
    Token name = tokens.get(type);
    at = type + 1;
    while (TYPE_WORDS.has(tokens.get(at)) || isSize(at) || tokens.are(at, "[", "]")) {
      at = tokens.after(at);
    }
    if (name.isName() && OBJECT_IDS.matcher(name.value()).matches()) {
      return Operand.UNSAFE;
    }
    return name.isName()
        ? merge(value, value, TIME_TYPES.has(name) ? Operand.TIME : Operand.OBJECT)
        : null;
  }

  private boolean isSize(int open) {
    return tokens.get(open).is("(")
        && tokens.slice(open + 1, tokens.partner(open)).stream()
            .allMatch(token -> token.type() == Token.Type.NUMBER || token.is(","));
  }
}

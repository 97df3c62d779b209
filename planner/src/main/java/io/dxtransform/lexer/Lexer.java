package io.dxtransform.lexer;

import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Reads text as the source would, and refuses text on which the source and its driver may differ.
 */
public final class Lexer {
  /** The longest statement, in characters. */
  public static final int LONGEST = 16 << 20;

  /** A token takes about 200 bytes by the end of planning, which may have a third of the heap. */
  private static final long MOST_TOKENS = Runtime.getRuntime().maxMemory() / 600;

  private static final String OPERATOR = "+-*/<>=~!@#%^&|`?";
  private static final String STANDARD_SYMBOLS = "+-*/<>=!%|(),.;";
  private static final String[] LONG_SYMBOLS = {
    "<=>", "->>", "<=", ">=", "<>", "!=", "||", "&&", "::", ":=", "<<", ">>", "->"
  };

  private final String sql;
  private final Dialect dialect;
  private final ParameterStyle style;
  private final boolean prepared;
  private final boolean digitNames;
  private final boolean freeOperators;
  private final boolean anyCharacter;
  private final boolean standard;
  private final CommentScanner comments;
  private final QuoteScanner quotes;
  private final List<Token> tokens = new ArrayList<>();
  private String lead = "";
  private int at;
  private int parameters;
  private int depth;

  private Lexer(String sql, Dialect dialect, ParameterStyle style) {
    this.sql = sql;
    this.dialect = dialect;
    this.style = style;
    this.prepared = style == ParameterStyle.QUESTION_MARK;
    this.digitNames = dialect.has(Trait.DIGITS_START_NAMES);
    this.freeOperators = dialect.has(Trait.FREE_OPERATORS);
    this.anyCharacter = dialect.has(Trait.ANY_CHARACTER_IN_NAMES);
    this.standard = dialect.has(Trait.STANDARD_TOKENS_ONLY);
    this.comments = new CommentScanner(sql, dialect);
    this.quotes = new QuoteScanner(sql, dialect, comments);
  }

  /** Reads text that has no parameters. */
  public static List<Token> read(String sql, Dialect dialect) throws SQLException {
    return read(sql, dialect, ParameterStyle.NONE);
  }

  public static List<Token> read(String sql, Dialect dialect, ParameterStyle style)
      throws SQLException {
    requireShort(sql.length());
    String why = sql.indexOf(0) >= 0 ? "it holds a NUL" : dialect.settings().unreadable(sql);
    if (why != null) {
      throw unreadable(why);
    }
    List<Token> tokens = new Lexer(sql, dialect, style).readAll();
    return sql.indexOf('{') < 0 || style == ParameterStyle.NUMBERED
        ? tokens
        : Escapes.translate(new Tokens(tokens));
  }

  public static void requireShort(long length) throws SQLException {
    if (length > LONGEST) {
      throw SqlState.LIMIT_EXCEEDED.error("The statement is longer than 16 MiB.");
    }
  }

  static SQLException unreadable(String why) {
    return SqlState.refusal(
        "text that it cannot read exactly as the source would", why, "Write it in a plainer way");
  }

  private List<Token> readAll() throws SQLException {
    while (true) {
      int start = comments.skip(at);
      lead = comments.text(at, start);
      at = start;
      if (at == sql.length()) {
        return tokens;
      }
      if (tokens.size() > MOST_TOKENS) {
        throw SqlState.LIMIT_EXCEEDED.error(
            "The statement has more than "
                + MOST_TOKENS
                + " tokens, the most that this Java heap can plan.");
      }
      readToken(sql.charAt(at));
    }
  }

  private void readToken(char c) throws SQLException {
    QuoteScanner.Quoted quoted = quotes.read(at);
    if (quoted != null) {
      // pgjdbc sees the E of an E string only after a space or an operator.
      lead =
          lead.isEmpty()
                  && at > 0
                  && style != ParameterStyle.NUMBERED
                  && dialect.has(Trait.EXTENDED_STRINGS)
                  && c != '\''
                  && c != '"'
              ? " "
              : lead;
      if (quoted.type == Token.Type.QUOTED_NAME) {
        requireSameName(quoted.value, true);
      }
      add(quoted.type, quoted.end, quoted.value, "");
    } else if (isDigit(at) || (c == '.' && isDigit(at + 1) && !followsName())) {
      readNumber();
    } else if (c == '$' && style == ParameterStyle.NUMBERED && !digitNames && isDigit(at + 1)) {
      readNumberedParameter();
    } else if (isNameStart(c)) {
      readWord();
    } else if (c == '?'
        && (prepared || !freeOperators)
        && !(freeOperators && charAt(at + 1) == '?')) {
      // MySQL's drivers paste values into the text, where they could join the words around them.
      lead = lead.isEmpty() && at > 0 && isNamePart(charAt(at - 1)) ? " " : lead;
      boolean touches = isNamePart(charAt(at + 1)) || charAt(at + 1) == '.';
      tokens.add(new Token(Token.Type.PARAMETER, lead, touches ? "? " : "?", "", "", ++parameters));
      at++;
    } else if (c == '@' && !freeOperators && !standard) {
      readVariable();
    } else if (freeOperators && OPERATOR.indexOf(c) >= 0) {
      readOperator();
    } else {
      readSymbol(c);
    }
  }

  private char charAt(int index) {
    return index < sql.length() ? sql.charAt(index) : 0;
  }

  private boolean isDigit(int index) {
    return charAt(index) >= '0' && charAt(index) <= '9';
  }

  private boolean isNameStart(char c) {
    if (c < 128) {
      return Character.isLetter(c) || c == '_' || (c == '$' && digitNames);
    }
    return anyCharacter
        || Character.isLetterOrDigit(c)
        || (digitNames && c > 255 && !Character.isSpaceChar(c));
  }

  private boolean isNamePart(char c) {
    return isNameStart(c) || (c >= '0' && c <= '9') || (c == '$' && !standard);
  }

  private boolean followsName() {
    return digitNames && lead.isEmpty() && last().isName() && !last().is("SELECT");
  }

  private Token last() {
    return tokens.isEmpty() ? Token.ours("") : tokens.get(tokens.size() - 1);
  }

  private void add(Token.Type type, int end, String value, String keyword) {
    tokens.add(new Token(type, lead, sql.substring(at, end), value, keyword, 0));
    at = end;
  }

  private int nameEnd(int from) {
    int end = from;
    while (isNamePart(charAt(end))) {
      end++;
    }
    return end;
  }

  private int digitsEnd(int from) {
    int end = from;
    while (isDigit(end)) {
      end++;
    }
    return end;
  }

  private void readWord() throws SQLException {
    int end = nameEnd(at);
    String text = sql.substring(at, end);
    if (standard && charAt(end) == '\'') {
      throw unreadable("a string has a prefix");
    }
    requireSameName(text, false);
    boolean afterDot = last().is(".");
    if (afterDot && digitNames && !lead.isEmpty()) {
      throw unreadable("a space follows a dot");
    }
    // To MySQL, a word is no keyword if a dot and a name follow it directly.
    boolean qualifies = digitNames && charAt(end) == '.' && isNamePart(charAt(end + 1));
    if (qualifies && text.equalsIgnoreCase("select")) {
      throw unreadable("a dot follows a keyword");
    }
    String keyword = afterDot || qualifies ? "" : keywordOf(text);
    tokens.add(new Token(Token.Type.WORD, lead, text, dialect.fold(text), keyword, 0));
    at = end;
  }

  private void requireSameName(String name, boolean quoted) throws SQLException {
    String why = StringUtils.isAsciiPrintable(name) ? null : dialect.misreads(name, quoted);
    if (why != null) {
      throw unreadable(why);
    }
  }

  /** H2 folds letters such as the dotless i into a keyword's, where the others do not. */
  private String keywordOf(String word) throws SQLException {
    String capitals = word.toUpperCase(Locale.ROOT);
    if (StringUtils.isAsciiPrintable(word)) {
      return capitals;
    } else if (StringUtils.isAsciiPrintable(capitals) && !anyCharacter && !digitNames) {
      throw unreadable("a word has letters that only resemble ASCII ones");
    }
    return "";
  }

  private void readNumber() throws SQLException {
    if (digitNames && last().is(".")) {
      readWord();
      return;
    }
    int end = digitsEnd(at);
    int whole = end;
    if (charAt(end) == '.' && charAt(end + 1) != '.') {
      end = digitsEnd(end + 1);
    }
    int sign = charAt(end + 1) == '+' || charAt(end + 1) == '-' ? 1 : 0;
    if (Character.toUpperCase(charAt(end)) == 'E' && isDigit(end + 1 + sign)) {
      end = digitsEnd(end + 1 + sign);
    }
    if (isNamePart(charAt(end))) {
      String word = sql.substring(at, nameEnd(end));
      if (word.matches("0x\\p{XDigit}+|0b[01]+") || (!digitNames && word.matches("[\\d_]+\\d"))) {
        end = at + word.length();
      } else if (digitNames && end == whole) {
        readWord();
        return;
      } else {
        throw unreadable("a word touches a number");
      }
    }
    if (charAt(end) == '.' && charAt(end + 1) != '.') {
      throw unreadable("a dot touches a number");
    }
    add(Token.Type.NUMBER, end, sql.substring(at, end), "");
  }

  private void readNumberedParameter() throws SQLException {
    String text = sql.substring(at, digitsEnd(at + 1));
    int number = NumberUtils.toInt(text.substring(1));
    at += text.length();
    if (number < 1 || isNamePart(charAt(at))) {
      throw unreadable("a parameter has no plain number");
    }
    tokens.add(new Token(Token.Type.PARAMETER, lead, text, "", "", number));
  }

  private void readVariable() throws SQLException {
    int end = charAt(at + 1) == '@' ? at + 2 : at + 1;
    int start = end;
    while (isNamePart(charAt(end)) || (digitNames && charAt(end) == '.')) {
      end++;
    }
    if (end == start && "'\"`".indexOf(charAt(end)) < 0) {
      throw unreadable("an @ has no name");
    }
    add(Token.Type.VARIABLE, end, sql.substring(at, end), "");
  }

  /** PostgreSQL takes the longest run, short of a comment and of a sign that starts an operand. */
  private void readOperator() {
    StringBuilder name = new StringBuilder();
    int end = at;
    while (OPERATOR.indexOf(charAt(end)) >= 0
        && !sql.startsWith("--", end)
        && !sql.startsWith("/*", end)) {
      boolean doubled = style != ParameterStyle.NUMBERED && sql.startsWith("??", end);
      if (prepared && charAt(end) == '?' && !doubled) {
        break;
      }
      name.append(charAt(end));
      end += doubled ? 2 : 1;
    }
    int length = name.length();
    if (!StringUtils.containsAny(name, "~!@#%^&|`?")) {
      while (length > 1 && "+-".indexOf(name.charAt(length - 1)) >= 0) {
        length--;
      }
    }
    symbol(name.substring(0, length));
    for (int i = length; i < name.length(); i++) {
      lead = "";
      symbol(name.substring(i, i + 1));
    }
    at = end;
  }

  private void readSymbol(char c) throws SQLException {
    if (c < '!'
        || c > '~'
        || "\\$#`".indexOf(c) >= 0
        || (standard && STANDARD_SYMBOLS.indexOf(c) < 0)) {
      throw unreadable(
          String.format(Locale.ROOT, "it has the character U+%04X outside quotes", (int) c));
    }
    depth += c == '(' ? 1 : c == ')' ? -1 : 0;
    Tokens.requireShallow(depth);
    String text = String.valueOf(c);
    for (int i = 0; i < LONG_SYMBOLS.length && text.length() == 1; i++) {
      text = sql.startsWith(LONG_SYMBOLS[i], at) ? LONG_SYMBOLS[i] : text;
    }
    symbol(text);
    at += text.length();
  }

  private void symbol(String text) {
    tokens.add(new Token(Token.Type.SYMBOL, lead, text, text, text, 0));
  }
}

package io.dxtransform.lexer;

/** One token, with the space and comments before it. Immutable. */
public final class Token {
  /** What a token is. */
  public enum Type {
    /** A keyword or an unquoted name. */
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    /** A JDBC parameter; its slot is its number. */
    PARAMETER,
    /** A session variable, as in {@code @total}. */
    VARIABLE,
    SYMBOL,
    /** SQL of our own, which is never scanned. */
    OURS,
    /** Where staged rows go; its slot says which. */
    STAGE,
    /** Past the last token. */
    END
  }

  private final Type type;
  private final String lead;
  private final String text;
  private final String value;
  private final String keyword;
  private final int slot;
  private final int origin;

  Token(Type type, String lead, String text, String value, String keyword, int slot) {
    this(type, lead, text, value, keyword, slot, 0);
  }

  private Token(
      Type type, String lead, String text, String value, String keyword, int slot, int origin) {
    this.origin = origin;
    this.type = type;
    this.lead = lead;
    this.text = text;
    this.value = value;
    this.keyword = keyword;
    this.slot = slot;
  }

  public static Token ours(String sql) {
    return new Token(Type.OURS, "", sql, "", "", 0);
  }

  public static Token stage(int slot) {
    return new Token(Type.STAGE, "", "", "", "", slot);
  }

  public Type type() {
    return type;
  }

  /** The space and comments before it. */
  public String lead() {
    return lead;
  }

  public String text() {
    return text;
  }

  /** The name that it stands for, or a string's text between its quotes. */
  public String value() {
    return value;
  }

  /** A word in capitals, or a symbol; empty for any other token, and for a word after a dot. */
  public String keyword() {
    return keyword;
  }

  /**
   * The number of a parameter, a stage, or a literal that {@link StatementShape} took out; or 0.
   */
  public int slot() {
    return slot;
  }

  public boolean is(String wanted) {
    return keyword.equals(wanted);
  }

  public boolean isName() {
    return type == Type.WORD || type == Type.QUOTED_NAME;
  }

  public Token withLead(String space) {
    return new Token(type, space, text, value, keyword, slot, origin);
  }

  /** Which of the user's tokens it stands for, counted from 1; 0 for none. */
  public int origin() {
    return origin;
  }

  public Token withOrigin(int number) {
    return new Token(type, lead, text, value, keyword, slot, number);
  }

  Token withSlot(int number) {
    return new Token(type, lead, text, value, keyword, number);
  }
}

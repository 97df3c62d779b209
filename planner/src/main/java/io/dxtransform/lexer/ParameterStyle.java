package io.dxtransform.lexer;

/** How a text marks its parameters. */
public enum ParameterStyle {
  NONE,
  /** {@code ?}, as in JDBC. */
  QUESTION_MARK,
  /**
   * {@code $1}, as in PostgreSQL's protocol and in its functions' bodies. Such text has none of
   * JDBC's escapes.
   */
  NUMBERED
}

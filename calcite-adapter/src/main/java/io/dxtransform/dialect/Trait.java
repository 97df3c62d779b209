package io.dxtransform.dialect;

/** A way in which one database's SQL differs from another's. */
public enum Trait {
  /** Block comments nest. */
  NESTED_COMMENTS,
  /** Two slashes start a comment. */
  SLASH_COMMENTS,
  /** MySQL's tokens: its comments and variables, and names that start with a digit. */
  MYSQL_TOKENS,
  /** PostgreSQL's tokens: E strings, tagged dollar quotes, and operators that users define. */
  POSTGRES_TOKENS,
  /** Two dollar signs quote a string, and U&amp; marks escapes in a string or name. */
  DOLLAR_AND_UNICODE_QUOTES,
  /** Backticks quote a name. */
  BACKTICKS,
  /** Only tokens that every database reads alike are accepted. */
  STANDARD_TOKENS_ONLY,
  /** OFFSET cannot be an alias. */
  RESERVED_OFFSET,
  /** MINUS means EXCEPT. */
  MINUS,
  /** Under WITH RECURSIVE, a query sees the ones that follow it. */
  FORWARD_CTES,
  /** A table of the same name may win over a WITH query. */
  UNSCOPED_CTES,
  /** A comparison never converts a column's text to another type, so it cannot fail on a row. */
  STRICT_COMPARISONS,
  /** A table's alias is also a value: the whole row. */
  WHOLE_ROWS,
  /** A lateral subquery can hold columns back until a row is known to be kept. */
  LATERAL_GUARD,
  /** A column without an alias is labelled with its expression as the user typed it. */
  TYPED_LABELS,
  /** A column without an alias is labelled with its expression as the database prints it. */
  PRINTED_LABELS,
  /** Grouping by a primary key lets a query select the table's other columns. */
  KEY_GROUPING,
  /** DECLARE and FETCH give each batch of a query's rows as a result of its own. */
  CURSORS,
  /** FOUND_ROWS(), ROW_COUNT() and SHOW WARNINGS tell of the statement that ran before. */
  DIAGNOSTICS,
  /** Users define operators, casts and types, and {@code row.name} can call a function. */
  USER_OPERATORS,
  /** A cast to a domain runs its checks. */
  DOMAINS,
  /** A name without a schema is looked for along a path, so we send it with the one we found. */
  SEARCH_PATH,
  /** In a view that runs with its definer's rights, CURRENT_USER is the definer. */
  DEFINER_IS_CURRENT_USER,
  /** While a result streams, the real driver is not safe for calls from other threads. */
  EXCLUSIVE_STREAMS,
  /** LIMIT n ends a query. */
  LIMIT
}

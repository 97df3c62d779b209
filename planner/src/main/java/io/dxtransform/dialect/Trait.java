package io.dxtransform.dialect;

/** A way in which one database's SQL differs from another's. Each decides one thing. */
public enum Trait {
  // Tokens
  /** Block comments nest. */
  NESTED_COMMENTS,
  /** The server runs, or might run, what a comment that starts with an exclamation mark holds. */
  EXECUTABLE_COMMENTS,
  /** Two slashes start a comment. */
  SLASH_COMMENTS,
  /** {@code #} starts a comment, and two dashes need a space after them. */
  HASH_COMMENTS,
  /** A name may start with a digit or a dollar sign, so a dot beside it is no decimal point. */
  DIGITS_START_NAMES,
  /** Any character beyond ASCII can be part of a name. */
  ANY_CHARACTER_IN_NAMES,
  /** Any run of operator characters is one operator, and may hold {@code ?} or {@code @}. */
  FREE_OPERATORS,
  /** {@code E'...'}, {@code $tag$...$tag$}, and strings that go on after a line break. */
  EXTENDED_STRINGS,
  /** Two dollar signs quote a string, and U&amp; marks escapes in a string or name. */
  DOLLAR_AND_UNICODE_QUOTES,
  /** Backticks quote a name. */
  BACKTICKS,
  /** The real driver takes a backslash in a quoted name for an escape, and the server does not. */
  BACKSLASH_MISREAD_IN_NAMES,
  /** Only tokens that every database reads alike are accepted. */
  STANDARD_TOKENS_ONLY,

  // Syntax
  /** Under WITH RECURSIVE, a query sees the ones that follow it. */
  FORWARD_CTES,
  /** A table of the same name may win over a WITH query. */
  UNSCOPED_CTES,
  /** A mode can make {@code ||} mean OR, and NOT bind tighter than a comparison. */
  MODAL_OPERATORS,
  /** {@code schema.alias.column} finds a column of a table that has an alias. */
  SCHEMA_BEFORE_ALIAS,
  /** {@code column.field} goes on into a JSON value or a row. */
  DOTS_INTO_VALUES,
  /** UPDATE and DELETE can change any of the tables that they join. */
  MULTI_TABLE_WRITES,
  /** {@code NTH_VALUE(x, 2) FROM LAST} has a FROM that starts no clause. */
  FROM_AFTER_NTH_VALUE,
  /** {@code DESCRIBE t} lists a table's columns. */
  DESCRIBE_TABLE,
  /** LIMIT n ends a query. */
  LIMIT,
  /** {@code LIMIT 20, 10} skips 20 rows. */
  LIMIT_WITH_COMMA,

  // Meaning
  /** DUAL is a table of one row, unless a user's table has the name. */
  IMPLICIT_DUAL,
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
  /** The 1 of {@code GROUP BY 1} may be a constant, and not the first column. */
  CONSTANT_GROUP_KEYS,
  /** Users define operators, casts and types, and {@code row.name} can call a function. */
  USER_OPERATORS,
  /** {@code set_config()} changes a setting from inside a query. */
  SET_CONFIG,
  /** Functions such as {@code pg_stat_get_numscans} count the uses of an index. */
  INDEX_COUNTERS,
  /** SET and SHOW take only constants, so they can call no routine. */
  CONSTANT_SESSION_COMMANDS,
  /** A cast to a domain runs its checks. */
  DOMAINS,
  /** A name without a schema is looked for along a path, so we send it with the one we found. */
  SEARCH_PATH,
  /** In a view that runs with its definer's rights, CURRENT_USER is the definer. */
  DEFINER_IS_CURRENT_USER,
  /** A temporary table that is not LOCAL belongs to every session. */
  SHARED_TEMPORARY_TABLES,

  /** A CHAR value comes back without its padding. */
  TRIMMED_CHARS,
  /** A date can be 0000-00-00, which IS NULL finds, and which drivers read in different ways. */
  ZERO_DATES,
  /** {@code CAST('...' AS UUID)} is valid. */
  UUID_CASTS,

  // Sessions and drivers
  /** DECLARE and FETCH give each batch of a query's rows as a result of its own. */
  CURSORS,
  /** FOUND_ROWS(), ROW_COUNT() and SHOW WARNINGS tell of the statement that ran before. */
  DIAGNOSTICS,
  /** After an error, a transaction runs nothing more. */
  ERRORS_END_TRANSACTIONS,
  /** While a result streams, its connection can do nothing else, for any thread. */
  EXCLUSIVE_STREAMS,
  /** JDBC's metadata gives a table's schema as its catalog. */
  CATALOG_IS_SCHEMA
}

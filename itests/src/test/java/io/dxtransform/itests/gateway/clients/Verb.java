package io.dxtransform.itests.gateway.clients;

/** What a step asks of a client. {@code clients.cases} says what each means. */
enum Verb {
  QUERY,
  EXECUTE,
  BIND,
  BINARY,
  FETCH,
  COPY,
  BATCH,
  SCRIPT,
  CANCEL,
  RESET,
  REFLECT,
  PSQL,
  DUMP,
  ANALYZE
}

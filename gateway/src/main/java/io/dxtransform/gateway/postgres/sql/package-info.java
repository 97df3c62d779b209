/** Reads the statements that wrap a query or name a cursor, such as COPY and FETCH. */
@NullMarked
package io.dxtransform.gateway.postgres.sql;

import org.jspecify.annotations.NullMarked;

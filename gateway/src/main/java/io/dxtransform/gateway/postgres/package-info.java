/** The gateway as a PostgreSQL server: the start-up, and the loop over a client's messages. */
@NullMarked
package io.dxtransform.gateway.postgres;

import org.jspecify.annotations.NullMarked;

/** The messages and value formats of PostgreSQL's protocol. */
@NullMarked
package io.dxtransform.gateway.postgres.wire;

import org.jspecify.annotations.NullMarked;

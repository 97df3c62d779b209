/** A session's connection to the source, which the relay shares with pgjdbc. */
@NullMarked
package io.dxtransform.gateway.postgres.upstream;

import org.jspecify.annotations.NullMarked;

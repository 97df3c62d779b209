/**
 * Carries a plan out on the wire: sends its SQL, checks it against the catalog, and relays its
 * rows.
 */
@NullMarked
package io.dxtransform.gateway.postgres.query;

import org.jspecify.annotations.NullMarked;

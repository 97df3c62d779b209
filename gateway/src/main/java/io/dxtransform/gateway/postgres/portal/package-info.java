/** A client's prepared statements, portals and cursors. */
@NullMarked
package io.dxtransform.gateway.postgres.portal;

import org.jspecify.annotations.NullMarked;

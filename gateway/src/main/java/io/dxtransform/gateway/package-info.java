/** Puts a gateway together from its options, and picks the protocol. */
@NullMarked
package io.dxtransform.gateway;

import org.jspecify.annotations.NullMarked;

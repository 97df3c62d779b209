/** Accepted clients: their sockets, TLS and limits. */
@NullMarked
package io.dxtransform.gateway.net;

import org.jspecify.annotations.NullMarked;

/** The listening socket and its threads, and what they ask of a protocol. */
@NullMarked
package io.dxtransform.gateway.server;

import org.jspecify.annotations.NullMarked;

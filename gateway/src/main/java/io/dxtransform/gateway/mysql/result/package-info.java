/** Sends a plan's SQL to the source, and its results to the client. */
@NullMarked
package io.dxtransform.gateway.mysql.result;

import org.jspecify.annotations.NullMarked;

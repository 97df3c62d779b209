/** Counters in Prometheus' format, and the health check. */
@NullMarked
package io.dxtransform.gateway.metrics;

import org.jspecify.annotations.NullMarked;

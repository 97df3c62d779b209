/** Counts of rows and time for each table and step, in total and through JMX. */
@NullMarked
package io.dxtransform.chain.metrics;

import org.jspecify.annotations.NullMarked;

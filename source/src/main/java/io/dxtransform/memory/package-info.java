/** The one budget for the rows that all statements of a JVM hold in memory. */
@NullMarked
package io.dxtransform.memory;

import org.jspecify.annotations.NullMarked;

/** The functions and aggregates that a query across sources may call. Any other is refused. */
@NullMarked
package io.dxtransform.calcite.function;

import org.jspecify.annotations.NullMarked;

/** The values that a query across sources computes with: their types, order and conversions. */
@NullMarked
package io.dxtransform.calcite.value;

import org.jspecify.annotations.NullMarked;

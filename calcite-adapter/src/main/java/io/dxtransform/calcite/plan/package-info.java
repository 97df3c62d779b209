/** Has Calcite parse, check and relate a query, and turns its tree into operators of ours. */
@NullMarked
package io.dxtransform.calcite.plan;

import org.jspecify.annotations.NullMarked;

/** Plans a query that cannot stream, with a subquery in each protected table's place. */
@NullMarked
package io.dxtransform.planner.rewrite;

import org.jspecify.annotations.NullMarked;

/** Plans the reads whose rows go through the chain as they arrive. */
@NullMarked
package io.dxtransform.planner.stream;

import org.jspecify.annotations.NullMarked;

/** Operators that join, group and sort rows, spill them past the memory limit, and can be stopped. */
@NullMarked
package io.dxtransform.calcite.run;

import org.jspecify.annotations.NullMarked;

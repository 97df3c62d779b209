/** Operators that join, group and sort rows in memory or on disk, and can be stopped. */
@NullMarked
package io.dxtransform.calcite.run;

import org.jspecify.annotations.NullMarked;

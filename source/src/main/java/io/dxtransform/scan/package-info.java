/** Reads a table's rows from its source through its chain. */
@NullMarked
package io.dxtransform.scan;

import org.jspecify.annotations.NullMarked;

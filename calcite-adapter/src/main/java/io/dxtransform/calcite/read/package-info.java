/** The tables of the sources as a query across them sees them, and how their rows are fetched. */
@NullMarked
package io.dxtransform.calcite.read;

import org.jspecify.annotations.NullMarked;

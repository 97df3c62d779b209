/** Queries across sources, or on a source that has no dialect of ours, planned with Calcite. */
@NullMarked
package io.dxtransform.calcite;

import org.jspecify.annotations.NullMarked;

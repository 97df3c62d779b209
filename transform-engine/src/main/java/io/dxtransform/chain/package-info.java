/** A table's steps, bound to its fields and run on its rows. */
@NullMarked
package io.dxtransform.chain;

import org.jspecify.annotations.NullMarked;

/** A table as its transformed copy would be. */
@NullMarked
package io.dxtransform.copy;

import org.jspecify.annotations.NullMarked;

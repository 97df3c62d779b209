/** Finds plugins in their jars, and runs them as steps. */
@NullMarked
package io.dxtransform.extension;

import org.jspecify.annotations.NullMarked;

/** Finds plugins in their jars, and runs them as steps. */
@NullMarked
package io.dxtransform.step.plugins;

import org.jspecify.annotations.NullMarked;

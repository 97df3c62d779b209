/** The steps that need no script. */
@NullMarked
package io.dxtransform.step.builtin;

import org.jspecify.annotations.NullMarked;

/** The steps that need no script. */
@NullMarked
package io.dxtransform.builtin;

import org.jspecify.annotations.NullMarked;

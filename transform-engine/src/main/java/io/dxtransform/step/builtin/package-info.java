/** The built-in steps that need no script, and the lookup of a step by name. */
@NullMarked
package io.dxtransform.step.builtin;

import org.jspecify.annotations.NullMarked;

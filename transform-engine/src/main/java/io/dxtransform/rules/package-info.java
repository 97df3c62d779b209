/** The rules file, read into immutable values. */
@NullMarked
package io.dxtransform.rules;

import org.jspecify.annotations.NullMarked;

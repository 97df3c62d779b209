/** The errors that the product raises itself. */
@NullMarked
package io.dxtransform.error;

import org.jspecify.annotations.NullMarked;

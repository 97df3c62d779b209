/** The keyed functions behind the steps: FF1, and a hash to draw choices from. */
@NullMarked
package io.dxtransform.step.crypto;

import org.jspecify.annotations.NullMarked;

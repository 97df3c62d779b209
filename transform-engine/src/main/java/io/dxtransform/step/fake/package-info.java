/** Makes plausible names, addresses and the like out of word lists. */
@NullMarked
package io.dxtransform.step.fake;

import org.jspecify.annotations.NullMarked;

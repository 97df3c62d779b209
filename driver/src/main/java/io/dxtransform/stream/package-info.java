/** The stream route: one table's rows go through the chain as they arrive. */
@NullMarked
package io.dxtransform.stream;

import org.jspecify.annotations.NullMarked;

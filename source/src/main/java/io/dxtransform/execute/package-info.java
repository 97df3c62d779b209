/** Carries plans out on a connection. */
@NullMarked
package io.dxtransform.execute;

import org.jspecify.annotations.NullMarked;

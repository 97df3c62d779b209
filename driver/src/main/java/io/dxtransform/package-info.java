/**
 * The entry points, which are all that a host program sees of the self-contained jar. They use the
 * JDK alone, and reach the other packages by name.
 */
@NullMarked
package io.dxtransform;

import org.jspecify.annotations.NullMarked;

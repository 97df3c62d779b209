/** Decides what a statement reaches, and refuses what cannot be answered faithfully. */
@NullMarked
package io.dxtransform.guard;

import org.jspecify.annotations.NullMarked;

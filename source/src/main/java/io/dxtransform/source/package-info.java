/** A real connection, and which of its tables the rules protect. */
@NullMarked
package io.dxtransform.source;

import org.jspecify.annotations.NullMarked;

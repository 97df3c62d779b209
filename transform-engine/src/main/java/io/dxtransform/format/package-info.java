/** How dates and bytes turn into text and back. */
@NullMarked
package io.dxtransform.format;

import org.jspecify.annotations.NullMarked;

/** How dates and bytes turn into text and back. */
@NullMarked
package io.dxtransform.value;

import org.jspecify.annotations.NullMarked;

/** Values as text: date formats, digests, and the error for a value that does not convert. */
@NullMarked
package io.dxtransform.value;

import org.jspecify.annotations.NullMarked;

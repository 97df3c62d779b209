/** Results as clients see them: rows, cells and their metadata, with no way to the real objects. */
@NullMarked
package io.dxtransform.result;

import org.jspecify.annotations.NullMarked;

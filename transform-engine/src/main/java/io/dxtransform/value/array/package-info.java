/** SQL arrays: their types, their elements, and their text in PostgreSQL and H2. */
@NullMarked
package io.dxtransform.value.array;

import org.jspecify.annotations.NullMarked;

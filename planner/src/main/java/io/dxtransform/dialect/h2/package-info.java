/** H2. */
@NullMarked
package io.dxtransform.dialect.h2;

import org.jspecify.annotations.NullMarked;

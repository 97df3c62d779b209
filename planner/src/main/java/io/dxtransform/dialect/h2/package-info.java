/** H2: its SQL here, and its JDBC side in the source module. */
@NullMarked
package io.dxtransform.dialect.h2;

import org.jspecify.annotations.NullMarked;

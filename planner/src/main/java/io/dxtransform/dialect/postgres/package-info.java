/** PostgreSQL. */
@NullMarked
package io.dxtransform.dialect.postgres;

import org.jspecify.annotations.NullMarked;

/** PostgreSQL: its SQL here, and its JDBC side in the source module. */
@NullMarked
package io.dxtransform.dialect.postgres;

import org.jspecify.annotations.NullMarked;

/** Any other JDBC source, known through DatabaseMetaData alone. */
@NullMarked
package io.dxtransform.dialect.generic;

import org.jspecify.annotations.NullMarked;

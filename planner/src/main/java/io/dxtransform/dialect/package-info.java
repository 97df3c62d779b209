/** Each database's SQL. Its JDBC side is in the source module, in a package of the same name. */
@NullMarked
package io.dxtransform.dialect;

import org.jspecify.annotations.NullMarked;

/** MySQL and MariaDB. */
@NullMarked
package io.dxtransform.dialect.mysql;

import org.jspecify.annotations.NullMarked;

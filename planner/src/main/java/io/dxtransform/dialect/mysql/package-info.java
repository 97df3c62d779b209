/** MySQL and MariaDB: their SQL here, and their JDBC side in the source module. */
@NullMarked
package io.dxtransform.dialect.mysql;

import org.jspecify.annotations.NullMarked;

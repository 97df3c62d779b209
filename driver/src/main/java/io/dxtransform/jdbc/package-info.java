/** The driver's URL, connections, statements and database metadata. */
@NullMarked
package io.dxtransform.jdbc;

import org.jspecify.annotations.NullMarked;

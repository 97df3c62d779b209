/** What one kind of database needs over JDBC: its catalog, its values and its stages. */
@NullMarked
package io.dxtransform.database;

import org.jspecify.annotations.NullMarked;

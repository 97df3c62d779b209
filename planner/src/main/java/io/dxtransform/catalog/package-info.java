/** What a database says of its relations and routines. */
@NullMarked
package io.dxtransform.catalog;

import org.jspecify.annotations.NullMarked;

/** Binds a table's steps into a chain, and runs it on rows or turns it into SQL. */
@NullMarked
package io.dxtransform.chain;

import org.jspecify.annotations.NullMarked;

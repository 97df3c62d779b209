/** Finds a statement's query blocks, table references and safe conditions, without a full parse. */
@NullMarked
package io.dxtransform.syntax;

import org.jspecify.annotations.NullMarked;

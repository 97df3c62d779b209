/** Cuts SQL text into the tokens that the source would see, and puts tokens together again. */
@NullMarked
package io.dxtransform.lexer;

import org.jspecify.annotations.NullMarked;

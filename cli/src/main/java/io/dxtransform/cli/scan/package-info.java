/** Guesses from names and sample rows which columns hold personal data or secrets. */
@NullMarked
package io.dxtransform.cli.scan;

import org.jspecify.annotations.NullMarked;

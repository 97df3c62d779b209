/** Reads JSON files into values that know their line and path, for error messages. */
@NullMarked
package io.dxtransform.rules.json;

import org.jspecify.annotations.NullMarked;

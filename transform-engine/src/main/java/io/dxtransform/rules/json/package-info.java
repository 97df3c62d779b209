/** JSON documents whose every value knows its place, for errors that point at it. */
@NullMarked
package io.dxtransform.rules.json;

import org.jspecify.annotations.NullMarked;

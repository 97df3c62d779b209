/** JSON documents whose every value knows its place, for errors that point at it. */
@NullMarked
package io.dxtransform.config;

import org.jspecify.annotations.NullMarked;

/** Binds the rules to what the catalog says, and caches the result. */
@NullMarked
package io.dxtransform.protection;

import org.jspecify.annotations.NullMarked;

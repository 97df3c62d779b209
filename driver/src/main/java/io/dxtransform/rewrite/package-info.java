/** The rewrite route: a subquery takes the place of each protected table. */
@NullMarked
package io.dxtransform.rewrite;

import org.jspecify.annotations.NullMarked;

/** What the product needs to know of a database. Each subpackage says it for one. */
@NullMarked
package io.dxtransform.dialect;

import org.jspecify.annotations.NullMarked;

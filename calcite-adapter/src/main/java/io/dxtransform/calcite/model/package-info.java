/** The sources of a rules file as schemas of a plain Calcite model. */
@NullMarked
package io.dxtransform.calcite.model;

import org.jspecify.annotations.NullMarked;

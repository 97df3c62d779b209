/** The rules that find a way to stage fewer of a table's rows. Each may decline. */
@NullMarked
package io.dxtransform.planner.reduction;

import org.jspecify.annotations.NullMarked;

/** What every step is: bound to a table's fields, run on a row, perhaps said in SQL. */
@NullMarked
package io.dxtransform.step;

import org.jspecify.annotations.NullMarked;

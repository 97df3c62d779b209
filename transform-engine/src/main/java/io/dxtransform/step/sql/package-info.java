/** The words in which a step says what it does in SQL. */
@NullMarked
package io.dxtransform.step.sql;

import org.jspecify.annotations.NullMarked;

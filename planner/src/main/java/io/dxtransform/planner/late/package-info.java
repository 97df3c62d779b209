/**
 * Spares a table its stage: steps run last, on the rows of the result, and the source compares raw
 * values in place of pseudonyms.
 */
@NullMarked
package io.dxtransform.planner.late;

import org.jspecify.annotations.NullMarked;

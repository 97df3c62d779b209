/** What all steps share: their interfaces, the row, and conversion of written values. */
@NullMarked
package io.dxtransform.step;

import org.jspecify.annotations.NullMarked;

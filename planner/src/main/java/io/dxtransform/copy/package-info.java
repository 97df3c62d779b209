/** Describes a table as its transformed copy would be: its columns, types and conditions. */
@NullMarked
package io.dxtransform.copy;

import org.jspecify.annotations.NullMarked;

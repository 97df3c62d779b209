/** What a table looks like: its name, its fields and their types. */
@NullMarked
package io.dxtransform.table;

import org.jspecify.annotations.NullMarked;

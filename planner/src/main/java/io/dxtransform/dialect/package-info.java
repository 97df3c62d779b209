/** The questions that planning asks of a database. Each subpackage answers them for one. */
@NullMarked
package io.dxtransform.dialect;

import org.jspecify.annotations.NullMarked;

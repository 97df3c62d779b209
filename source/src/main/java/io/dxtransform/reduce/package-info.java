/** Picks, as rows stream by, those that a stage needs. */
@NullMarked
package io.dxtransform.reduce;

import org.jspecify.annotations.NullMarked;

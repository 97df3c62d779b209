/** The SQL operations that a dialect supplies, from which steps build their SQL forms. */
@NullMarked
package io.dxtransform.step.sql;

import org.jspecify.annotations.NullMarked;

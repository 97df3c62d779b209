/** The variables of a connection, and the Aviator expressions that use them. */
@NullMarked
package io.dxtransform.rules.expression;

import org.jspecify.annotations.NullMarked;

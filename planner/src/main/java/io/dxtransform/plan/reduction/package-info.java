/** What the JVM may do to a table's transformed rows so that fewer of them are staged. */
@NullMarked
package io.dxtransform.plan.reduction;

import org.jspecify.annotations.NullMarked;

/** Plans as data: the SQL to send, the stages to bind, and what to do to each row. */
@NullMarked
package io.dxtransform.plan;

import org.jspecify.annotations.NullMarked;

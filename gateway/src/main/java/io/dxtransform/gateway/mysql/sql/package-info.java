/** What the gateway reads in a client's text before the planner does. */
@NullMarked
package io.dxtransform.gateway.mysql.sql;

import org.jspecify.annotations.NullMarked;

/** What every route needs to plan a statement. */
@NullMarked
package io.dxtransform.planner.context;

import org.jspecify.annotations.NullMarked;

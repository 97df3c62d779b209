/** Chooses a route for each statement, and follows the session that it runs in. */
@NullMarked
package io.dxtransform.route;

import org.jspecify.annotations.NullMarked;

/** What every route shares: a plan, the request that it runs for, and the wire to the source. */
@NullMarked
package io.dxtransform.plan;

import org.jspecify.annotations.NullMarked;

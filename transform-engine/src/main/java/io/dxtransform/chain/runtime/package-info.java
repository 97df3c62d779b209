/** Runs bound steps on rows, and keeps the account: counts, limits and the dirty log. */
@NullMarked
package io.dxtransform.chain.runtime;

import org.jspecify.annotations.NullMarked;

/** Runs bound steps on rows, and keeps the account: counts, limits and the dirty log. */
@NullMarked
package io.dxtransform.runtime;

import org.jspecify.annotations.NullMarked;

/** Drafts rules under which a copy of the tables still meets their constraints. */
@NullMarked
package io.dxtransform.cli.draft;

import org.jspecify.annotations.NullMarked;

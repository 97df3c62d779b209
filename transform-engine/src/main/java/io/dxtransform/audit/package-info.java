/** The audit log: who ran which statement on which columns, and how it ended. */
@NullMarked
package io.dxtransform.audit;

import org.jspecify.annotations.NullMarked;

/** Turns text into a plan or a refusal. */
@NullMarked
package io.dxtransform.planner;

import org.jspecify.annotations.NullMarked;

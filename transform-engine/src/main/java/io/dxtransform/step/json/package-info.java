/** Finds values in JSON text by JSONPath, and edits them without touching the rest. */
@NullMarked
package io.dxtransform.step.json;

import org.jspecify.annotations.NullMarked;

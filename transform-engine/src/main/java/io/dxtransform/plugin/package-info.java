/** The interface that a plugin implements. */
@NullMarked
package io.dxtransform.plugin;

import org.jspecify.annotations.NullMarked;

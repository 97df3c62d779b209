/** Files that are read again when they change. */
@NullMarked
package io.dxtransform.gateway.reload;

import org.jspecify.annotations.NullMarked;

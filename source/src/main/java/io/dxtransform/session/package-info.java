/** Plans, checks and runs one connection's statements. */
@NullMarked
package io.dxtransform.session;

import org.jspecify.annotations.NullMarked;

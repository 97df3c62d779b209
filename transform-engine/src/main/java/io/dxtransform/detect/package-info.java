/** Finds personal data inside free text, for {@code dx_redact} and for {@code scan}. */
@NullMarked
package io.dxtransform.detect;

import org.jspecify.annotations.NullMarked;

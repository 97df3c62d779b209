/** What scripts and plugins share: the record that they see, and the bounds that they keep to. */
@NullMarked
package io.dxtransform.step.usercode;

import org.jspecify.annotations.NullMarked;

/** What scripts and plugins share: the record that they see, and the columns they may use. */
@NullMarked
package io.dxtransform.step.usercode;

import org.jspecify.annotations.NullMarked;

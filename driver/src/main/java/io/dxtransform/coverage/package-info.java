/** Works out what one set of roles gets of each column of a source, for the rules' author. */
@NullMarked
package io.dxtransform.coverage;

import org.jspecify.annotations.NullMarked;

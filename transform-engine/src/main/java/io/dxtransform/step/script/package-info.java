/** Steps written in Groovy, JavaScript and Aviator. */
@NullMarked
package io.dxtransform.step.script;

import org.jspecify.annotations.NullMarked;

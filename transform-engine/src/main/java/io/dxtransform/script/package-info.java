/** Steps written in Groovy, JavaScript and Aviator. */
@NullMarked
package io.dxtransform.script;

import org.jspecify.annotations.NullMarked;

/** The command line, which is a client of the driver like any other. */
@NullMarked
package io.dxtransform.cli;

import org.jspecify.annotations.NullMarked;

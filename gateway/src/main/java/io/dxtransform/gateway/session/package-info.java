/** Logged-in sessions, and the rules that they run under. */
@NullMarked
package io.dxtransform.gateway.session;

import org.jspecify.annotations.NullMarked;

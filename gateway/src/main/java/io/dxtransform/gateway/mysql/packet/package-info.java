/** The packets of MySQL's protocol, on the client's socket and on the source's. */
@NullMarked
package io.dxtransform.gateway.mysql.packet;

import org.jspecify.annotations.NullMarked;

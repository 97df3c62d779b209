/** MySQL's and MariaDB's protocol: the handshake, logins and commands. */
@NullMarked
package io.dxtransform.gateway.mysql;

import org.jspecify.annotations.NullMarked;

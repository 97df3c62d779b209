/** Who a client is: the users file, SCRAM, LDAP and the throttling of failures. */
@NullMarked
package io.dxtransform.gateway.login;

import org.jspecify.annotations.NullMarked;

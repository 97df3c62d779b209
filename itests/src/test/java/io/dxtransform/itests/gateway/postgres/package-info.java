/** The gateway's PostgreSQL protocol, message by message. */
package io.dxtransform.itests.gateway.postgres;

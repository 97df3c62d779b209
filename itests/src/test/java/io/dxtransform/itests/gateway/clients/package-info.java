/**
 * Real clients through the gateway, each compared with the same client on the transformed copy. The
 * cases, tables, rules and the runners that are not Java are in {@code src/test/gateway-clients}.
 */
package io.dxtransform.itests.gateway.clients;

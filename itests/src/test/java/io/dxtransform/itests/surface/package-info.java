/** Tests what a client can see and do through the JDBC interfaces, on each route and database. */
package io.dxtransform.itests.surface;

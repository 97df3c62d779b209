/** Holds the driver's answers equal to a database's own on a transformed copy of the tables. */
package io.dxtransform.itests.conformance;

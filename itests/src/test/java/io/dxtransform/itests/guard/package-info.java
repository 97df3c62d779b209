/** The guard against a changing catalog, users' code, threads and poolers. */
package io.dxtransform.itests.guard;

/** Queries across sources, and on a source that has no dialect of ours. */
package io.dxtransform.itests.federation;

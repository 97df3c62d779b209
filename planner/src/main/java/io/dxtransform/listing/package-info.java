/** Makes the system tables that list columns describe the transformed copy. */
@NullMarked
package io.dxtransform.listing;

import org.jspecify.annotations.NullMarked;

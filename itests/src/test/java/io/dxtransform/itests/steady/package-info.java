/** Tests the driver under load, under faults and in small heaps. */
package io.dxtransform.itests.steady;

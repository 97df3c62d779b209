/** The Record that a step may make for itself. */
@NullMarked
package com.alibaba.datax.core.transport.record;

import org.jspecify.annotations.NullMarked;

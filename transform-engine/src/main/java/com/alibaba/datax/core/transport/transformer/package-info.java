/** The helpers and error codes that DataX's scripts and plugins use. */
@NullMarked
package com.alibaba.datax.core.transport.transformer;

import org.jspecify.annotations.NullMarked;

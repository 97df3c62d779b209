/** DataX's error codes, under DataX's name so that its plugins link. */
@NullMarked
package com.alibaba.datax.common.spi;

import org.jspecify.annotations.NullMarked;

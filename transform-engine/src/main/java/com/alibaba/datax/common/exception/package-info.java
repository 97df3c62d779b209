/** DataX's exception, under DataX's name so that its plugins link. */
@NullMarked
package com.alibaba.datax.common.exception;

import org.jspecify.annotations.NullMarked;

/** The base classes of DataX's plugins. */
@NullMarked
package com.alibaba.datax.transformer;

import org.jspecify.annotations.NullMarked;

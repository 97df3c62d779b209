/** The row model: a Record of Columns, under DataX's names so that its plugins link. */
@NullMarked
package com.alibaba.datax.common.element;

import org.jspecify.annotations.NullMarked;

/** Holds the guard's allow-lists against what each server says that it has. */
package io.dxtransform.itests.allowlists;

/** The audit log, and who counts as the user. */
package io.dxtransform.itests.audit;

/** Other people's programs against the packaged jar: run where they can be had, else replayed. */
package io.dxtransform.itests.clients;

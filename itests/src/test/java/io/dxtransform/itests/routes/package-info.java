/** What each route answers, and what the guard refuses, on each database. */
package io.dxtransform.itests.routes;

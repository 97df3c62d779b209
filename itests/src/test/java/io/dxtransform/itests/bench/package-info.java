/** The benchmarks, which {@code bin/benchmark} runs. No test depends on a time. */
package io.dxtransform.itests.bench;

package io.dxtransform.cli.draft;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.math.NumberUtils;

/** How large a column's numbers are, to one digit. A draft takes no other figure from the data. */
final class SampleSizes {
  private final List<String> sample;

  SampleSizes(List<String> sample) {
    this.sample = sample;
  }

  /** The power of ten below the median. */
  BigDecimal magnitude() {
    return BigDecimal.TEN.pow(digits(quantile(1)) - 1);
  }

  /** The median, to one digit. */
  BigDecimal roundMedian() {
    return quantile(1).round(new MathContext(1));
  }

  /** The largest number that is as long as the sample's largest. */
  BigDecimal allNines() {
    return BigDecimal.TEN.pow(digits(quantile(2))).subtract(BigDecimal.ONE);
  }

  private BigDecimal quantile(int halves) {
    List<BigDecimal> sorted =
        sample.stream()
            .filter(NumberUtils::isParsable)
            .map(BigDecimal::new)
            .sorted()
            .collect(Collectors.toList());
    return sorted.isEmpty()
        ? BigDecimal.valueOf(1000)
        : sorted.get((sorted.size() - 1) * halves / 2);
  }

  private static int digits(BigDecimal number) {
    return Math.max(1, number.precision() - number.scale());
  }
}

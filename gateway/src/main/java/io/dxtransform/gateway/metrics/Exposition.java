package io.dxtransform.gateway.metrics;

/** A page in Prometheus' text format. */
public final class Exposition {
  private final StringBuilder text = new StringBuilder();
  private String family = "";

  /** Starts a metric, whose name gets our prefix. */
  public void family(String name, String type, String help) {
    family = "dxtransform_" + name;
    text.append("# HELP " + family + " " + help + "\n# TYPE " + family + " " + type + "\n");
  }

  /** The suffix follows the metric's name, and holds the labels. */
  public void sample(String suffix, Number value) {
    text.append(family).append(suffix).append(' ').append(value).append('\n');
  }

  public void gauge(String name, String help, Number value) {
    family(name, "gauge", help);
    sample("", value);
  }

  @Override
  public String toString() {
    return text.toString();
  }
}

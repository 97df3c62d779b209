package io.dxtransform.cli.draft;

/** What can be wrong with a choice of steps, the worst first. */
enum Fault {
  DOES_NOT_COVER("No step was found that covers it in every sampled row"),
  UNIQUE("No step keeps its values different, so a copy may break a unique or foreign key"),
  NOT_NULL("No value of its type is known to be harmless, so a copy loses its NOT NULL"),
  CHECK("No step meets its CHECK constraint or partition bound in the sampled rows");

  final String warning;

  Fault(String warning) {
    this.warning = warning;
  }
}

package io.dxtransform.step;

/** Something compiled from a rules file that others hold on to unless they are told. */
public interface Retirable {
  /** Called once an edit has replaced it. Connections that are open may still use it. */
  void retire();
}

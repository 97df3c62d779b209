package io.dxtransform.step;

/** A compiled script whose classes stay in memory until its library is told to forget them. */
public interface Unloadable {
  /** Called once an edit has replaced it. Connections that are open may still use it. */
  void unload();
}

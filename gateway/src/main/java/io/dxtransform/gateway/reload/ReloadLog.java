package io.dxtransform.gateway.reload;

import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Says how each reload went, and remembers which files are broken now. */
public final class ReloadLog {
  private final Consumer<String> log;

  /** For the rules, the users and the certificate, why the last reload failed, or "". */
  private final Map<String, String> faults = new ConcurrentSkipListMap<>();

  public ReloadLog(Consumer<String> log) {
    this.log = log;
  }

  public void firstLoaded(String what) {
    faults.put(what, "");
  }

  public void reloaded(String what) {
    faults.put(what, "");
    log.accept("Reloaded the " + what + ".");
  }

  /** A fault that lasts is logged once. */
  public void failed(String what, String reason) {
    if (!reason.equals(faults.put(what, reason))) {
      log.accept("warning: keeping the last good " + what + ". " + reason);
    }
  }

  /** For each thing that is watched, whether its last reload failed. */
  public void forEach(BiConsumer<String, Boolean> isBroken) {
    faults.forEach((what, reason) -> isBroken.accept(what, !reason.isEmpty()));
  }
}

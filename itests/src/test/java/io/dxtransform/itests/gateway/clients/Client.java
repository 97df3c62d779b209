package io.dxtransform.itests.gateway.clients;

import java.util.List;
import java.util.Set;

/** A real client, with the little code that makes it take the steps of cases. */
interface Client {
  String name();

  /** It runs the cases that have no other verbs. */
  Set<Verb> verbs();

  /**
   * Runs each case on a new connection, in autocommit, and returns all that the client saw. A line
   * {@code == NAME} starts each case. A step that fails adds one line that starts with {@code
   * error}, and the case goes on.
   */
  String run(Endpoint endpoint, List<ClientCase> cases) throws Exception;
}

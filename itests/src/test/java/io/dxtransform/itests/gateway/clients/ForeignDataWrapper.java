package io.dxtransform.itests.gateway.clients;

import io.dxtransform.itests.fixture.Database;
import io.dxtransform.itests.fixture.Engine;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** postgres_fdw in a second database, which imports the tables and is asked the queries. */
record ForeignDataWrapper(String name, boolean usesRemoteEstimate) implements Client {
  @Override
  public Set<Verb> verbs() {
    return Set.of(Verb.QUERY, Verb.FETCH, Verb.ANALYZE);
  }

  @Override
  public String run(Endpoint endpoint, List<ClientCase> cases) throws SQLException {
    try (Database local = Engine.POSTGRES.create()) {
      local.script(
          """
          create extension postgres_fdw;
          create server shop foreign data wrapper postgres_fdw options
            (host '127.0.0.1', port '%d', dbname '%s', fetch_size '7', use_remote_estimate '%b');
          create user mapping for current_user server shop options (user '%s', password '%s');
          import foreign schema public from server shop into public
          """
              .formatted(
                  endpoint.port(),
                  endpoint.database(),
                  usesRemoteEstimate,
                  endpoint.user(),
                  endpoint.password()));
      return new JdbcClient(name, "postgresql", "", verbs()).run(Endpoint.of(local), cases);
    }
  }
}

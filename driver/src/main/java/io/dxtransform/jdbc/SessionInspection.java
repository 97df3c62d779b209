package io.dxtransform.jdbc;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.chain.RowAccounting;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.error.SqlState;
import io.dxtransform.session.Session;
import io.dxtransform.source.Source;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Reports on what the rules do to a session's sources. */
final class SessionInspection implements Inspection {
  private final Session session;

  SessionInspection(Session session) {
    this.session = session;
  }

  /** The names that the rules give a source; empty if the URL gives the database. */
  String namesOf(Source source) {
    return session.sources().entrySet().stream()
        .filter(entry -> entry.getValue() == source)
        .map(Map.Entry::getKey)
        .collect(Collectors.joining(", "));
  }

  /** A table's name, and which of the rules' sources reach it. */
  private String shown(Source source, Name name) {
    String sources = namesOf(source);
    return sources.isEmpty() ? name.toString() : name + " (" + sources + ")";
  }

  @Override
  public RowAccounting accounting() {
    return session.accounting();
  }

  @Override
  public Map<String, List<String>> protectedTables() throws SQLException {
    Map<String, List<String>> tables = new TreeMap<>();
    for (Source source : session.sources().values()) {
      source
          .catalog()
          .protectedTables()
          .forEach(table -> tables.put(shown(source, table.name()), table.chain().steps()));
    }
    return tables;
  }

  @Override
  public Map<String, String> views() throws SQLException {
    Map<String, String> views = new TreeMap<>();
    for (Source source : session.sources().values()) {
      for (SourceTable table : source.catalog().describe(source.database().catalog().names())) {
        try {
          if (table.relation().nature() != Relation.Nature.TABLE
              && !table.isProtected()
              && session.on(source).reaches(table.name())) {
            views.put(shown(source, table.name()), "expanded");
          }
        } catch (SQLException e) {
          views.put(shown(source, table.name()), refusal(e));
        }
      }
    }
    return views;
  }

  @Override
  public Map<String, String> routines() throws SQLException {
    Map<String, String> routines = new TreeMap<>();
    for (Source source : session.sources().values()) {
      for (Name function : source.database().catalog().functions()) {
        try {
          session.on(source).requireCallable(function);
        } catch (SQLException e) {
          routines.put(function.toString(), StringUtils.removeStart(refusal(e), "dxtransform "));
        }
      }
    }
    return routines;
  }

  /** A refusal's message. Any other error is thrown. */
  private static String refusal(SQLException error) throws SQLException {
    if (!SqlState.REFUSED.isStateOf(error)) {
      throw error;
    }
    return String.valueOf(error.getMessage());
  }
}

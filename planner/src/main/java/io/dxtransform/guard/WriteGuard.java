package io.dxtransform.guard;

import io.dxtransform.catalog.Catalog;
import io.dxtransform.catalog.ForeignKey;
import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.Trait;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Span;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.lexer.Words;
import io.dxtransform.protection.ProtectedCatalog;
import io.dxtransform.syntax.DottedName;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Admits, where the rules allow writes, those that cannot touch a protected table. */
final class WriteGuard {
  private static final Words TEMPORARY = new Words("TEMP TEMPORARY");

  /** Words by which a new table takes on another's shape, rows or storage. */
  private static final Words BORROWING =
      new Words("INHERITS OF REFERENCES ENGINE LINKED CONNECTION DIRECTORY EXECUTE");

  private final ProtectedCatalog catalog;

  /** The catalogs of some databases do not list temporary tables. */
  private final Set<String> temporary = new HashSet<>();

  WriteGuard(ProtectedCatalog catalog) {
    this.catalog = catalog;
  }

  static SQLException refusal(String what) {
    return SqlState.refusal(
        what,
        "this connection only reads",
        "Write through a direct connection, or set \"allowWrites\" in the rules for DML and"
            + " temporary tables that reach no protected table");
  }

  boolean isTemporary(DottedName name) {
    return temporary.contains(name.last().value());
  }

  /** Checks a write's first words, and returns the index from which it is a query or DML. */
  int admit(Tokens tokens, Span span) throws SQLException {
    int at = span.from();
    Token first = tokens.get(at);
    if (!catalog.rules().allowWrites()) {
      throw refusal(first.keyword());
    } else if (first.is("CREATE")) {
      int body = temporaryTable(tokens, at + 1);
      for (int i = body; i < span.to(); i++) {
        boolean copies =
            tokens.get(i).is("LIKE")
                && (i == body || tokens.get(i - 1).is("(") || tokens.get(i - 1).is(","));
        if (copies || BORROWING.has(tokens.get(i))) {
          throw ddl();
        }
      }
      return body;
    } else if (first.is("DROP")) {
      at += TEMPORARY.has(tokens.get(at + 1)) ? 2 : 1;
      int name = tokens.are(at + 1, "IF", "EXISTS") ? at + 3 : at + 1;
      boolean one = tokens.get(at).is("TABLE") && name + 1 == span.to();
      List<String> parts = Collections.singletonList(tokens.get(name).value());
      SourceTable found = one ? catalog.find(parts) : null;
      if (!one || (found != null && (found.isProtected() || !temporary.contains(parts.get(0))))) {
        throw ddl();
      }
      return span.to();
    }
    return at;
  }

  /** Checks SELECT INTO, given the index of its INTO. */
  void admitInto(Tokens tokens, int into) throws SQLException {
    if (!catalog.rules().allowWrites()) {
      throw refusal("SELECT INTO");
    }
    temporaryTable(tokens, into + 1);
  }

  /** Reads "TEMPORARY TABLE name", and returns the index after it. */
  private int temporaryTable(Tokens tokens, int from) throws SQLException {
    int at = tokens.get(from).is("LOCAL") ? from + 1 : from;
    // Without LOCAL, H2 shares a temporary table with every session.
    if (!TEMPORARY.has(tokens.get(at))
        || (at == from && catalog.dialect().has(Trait.SHARED_TEMPORARY_TABLES))) {
      throw ddl();
    }
    boolean table = tokens.get(at + 1).is("TABLE");
    at += table ? 2 : 1;
    at += tokens.are(at, "IF", "NOT", "EXISTS") ? 3 : 0;
    DottedName name = DottedName.at(tokens, at);
    if (name == null || name.qualifier() != null || !(table || tokens.get(from - 1).is("INTO"))) {
      throw ddl();
    }
    // A later DROP must not find a lasting table under the same name.
    if (!isTemporary(name) && catalog.find(name.values()) != null) {
      throw SqlState.refusal(
          "the temporary table " + name,
          "it would hide a table of that name",
          "Choose another name");
    }
    temporary.add(name.last().value());
    return name.span().to();
  }

  private static SQLException ddl() {
    return SqlState.refusal(
        "DDL",
        "only making and dropping a plain temporary table of this session is allowed",
        "Run it through a direct connection");
  }

  /**
   * The tables that a write can change, but for those that the rules allow. It is refused if it
   * could change a protected table, run a trigger, or tell by a foreign key of a row that the
   * transformed copy lacks.
   */
  List<Name> changedWith(SourceTable target) throws SQLException {
    Catalog raw = catalog.raw();
    List<Name> changed = new ArrayList<>();
    Deque<Name> pending = new ArrayDeque<>(Collections.singleton(target.name()));
    Set<Name> seen = new HashSet<>(pending);
    while (!pending.isEmpty()) {
      Name name = pending.remove();
      SourceTable table = catalog.find(name);
      if (table == null || table.isProtected()) {
        throw refusal(target, "it can change the protected table " + name);
      } else if (catalog.allows(name)) {
        continue;
      } else if (table.relation().nature() != Relation.Nature.TABLE || raw.mayRunTriggers(name)) {
        throw refusal(
            target,
            name + " is no plain table or may run a trigger, and is not listed under \"allow\"");
      }
      changed.add(name);
      for (ForeignKey key : raw.foreignKeys(name)) {
        if (key.cascades() && seen.add(key.other())) {
          pending.add(key.other());
        } else if (!key.cascades() && differsFromCopy(key)) {
          throw refusal(
              target, "a foreign key would check it against the raw rows of " + key.other());
        }
      }
    }
    return changed;
  }

  /** A table that this login cannot see may be protected, if a key of the rules names it. */
  private boolean differsFromCopy(ForeignKey key) throws SQLException {
    SourceTable other = catalog.find(key.other());
    if (other == null) {
      return catalog.protects(key.other());
    }
    other.requireUniformChildren();
    return other.isProtected()
        && (other.losesRows()
            || key.columns().stream()
                .map(other::position)
                .anyMatch(field -> field < 0 || other.changes(field)));
  }

  static SQLException refusal(SourceTable target, String why) {
    return SqlState.refusal(
        "a write to " + target.name(), why, "Write through a direct connection");
  }
}

package io.dxtransform.fake;

import io.dxtransform.catalog.Catalog;
import io.dxtransform.catalog.ForeignKey;
import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Reference;
import io.dxtransform.catalog.Relation;
import io.dxtransform.catalog.Relation.Nature;
import io.dxtransform.catalog.Routine;
import io.dxtransform.catalog.Routine.Form;
import io.dxtransform.catalog.Versioned;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import io.dxtransform.table.Kind;
import io.dxtransform.table.Table;
import java.sql.SQLException;
import java.sql.Types;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The catalog of a small shop, in the session's current schema. Any call that it does not list is a
 * harmless built-in.
 */
public final class FakeCatalog implements Catalog {
  private static final Map<String, FieldType> TYPES =
      Map.of(
          "int", new FieldType(Kind.LONG, Types.INTEGER, "int", 10, 0, false),
          "text", new FieldType(Kind.STRING, Types.VARCHAR, "varchar(40)", 40, 0, false),
          "timestamp", new FieldType(Kind.DATETIME, Types.TIMESTAMP, "timestamp", 0, 6, false));

  private final Dialect dialect;
  private final String schema;
  private final Map<Name, Relation> relations = new LinkedHashMap<>();
  private final Map<Name, Routine> routines = new LinkedHashMap<>();

  public FakeCatalog(Dialect dialect) throws SQLException {
    this.dialect = dialect;
    this.schema = dialect.settings().currentSchema();
    table("customers", "id int, name text, phone text, score int, closed int");
    table("accounts", "id int, customer_id int, email text");
    table("events", "id int, happened timestamp");
    table("staff", "id int, name text, region int, salary int");
    table("orders", "id int, customer_id int, total int");
    table("notes", "id int, body text");
    table("audited", "id int");

    table("contacts", "id int, phone text").is(Nature.VIEW, "SELECT id, phone FROM customers");
    table("first_contacts", "phone text")
        .is(Nature.VIEW, "SELECT phone FROM contacts WHERE id < 9");
    table("renamed", "k int, p text").is(Nature.VIEW, "SELECT id, phone FROM customers");
    table("large_orders", "id int").is(Nature.VIEW, "SELECT id FROM orders WHERE total > 100");
    table("calling", "p text").is(Nature.VIEW, "SELECT phone_of(1) AS p");
    table("snapshot", "phone text").is(Nature.SNAPSHOT, "SELECT phone FROM customers");
    table("unreadable", "id int").is(Nature.OPAQUE_VIEW, "a view whose definition is hidden");
    table("remote", "id int").is(Nature.OPAQUE, "a foreign table");
    table("statistics", "sample text").asSystem(false);

    routine("cents", Form.SQL, "SELECT $1 * 100");
    routine("phone_of", Form.SQL, "SELECT phone FROM customers WHERE id = $1");
    routine("indirect", Form.SQL, "SELECT phone_of($1)");
    routine("through_view", Form.SQL, "SELECT max(phone) FROM contacts");
    routine("dynamic", Form.PLPGSQL, "BEGIN EXECUTE 'SELECT 1'; RETURN 1; END");
    routine("compiled", Form.OPAQUE, "a function in C");
    routine("nextval", Form.WRITING, "");
    routine(
        "stored_phone",
        Form.STORED_FUNCTION,
        "CREATE FUNCTION stored_phone() RETURNS text RETURN (SELECT max(phone) FROM customers)");
  }

  private Name name(String word) {
    return new Name(schema, dialect.fold(word));
  }

  /** The first column is the primary key. */
  private Relation table(String word, String columns) {
    List<Field> fields =
        Stream.of(columns.split(", "))
            .map(column -> column.split(" "))
            .map(parts -> new Field(dialect.fold(parts[0]), TYPES.get(parts[1]), true))
            .toList();
    Relation relation = new Relation(new Table(schema, dialect.fold(word), fields, List.of(0)));
    relations.put(name(word), relation);
    return relation;
  }

  private void routine(String word, Form form, String text) {
    routines.put(name(word), new Routine(name(word), form, text));
  }

  @Override
  public List<Name> names() {
    return List.copyOf(relations.keySet());
  }

  @Override
  public Versioned<Optional<Relation>> find(List<String> parts) {
    Name name = new Name(parts.size() == 1 ? schema : parts.get(0), parts.get(parts.size() - 1));
    return new Versioned<>(Optional.ofNullable(relations.get(name)), "1");
  }

  @Override
  public Map<Reference, Versioned<List<Routine>>> routines(Set<Reference> references) {
    Map<Reference, Versioned<List<Routine>>> found = new LinkedHashMap<>();
    references.forEach(
        reference -> found.put(reference, new Versioned<>(meanings(reference), "1")));
    return found;
  }

  private List<Routine> meanings(Reference reference) {
    Name name = new Name(schema, reference.name().name());
    if (reference.kind() == Reference.Kind.RELATION && relations.containsKey(name)) {
      return List.of(new Routine(name, Form.RELATION, ""));
    }
    return reference.kind() == Reference.Kind.CALL && routines.containsKey(name)
        ? List.of(routines.get(name))
        : List.of();
  }

  @Override
  public List<Name> functions() {
    return List.copyOf(routines.keySet());
  }

  @Override
  public boolean mayRead(Name name) {
    return true;
  }

  @Override
  public boolean mayRunTriggers(Name name) {
    return name.equals(name("audited"));
  }

  @Override
  public List<ForeignKey> foreignKeys(Name name) {
    return name.equals(name("orders"))
        ? List.of(new ForeignKey(name("customers"), List.of(dialect.fold("id")), false))
        : List.of();
  }

  @Override
  public void tryQuery(String sql) {}
}

package io.dxtransform.copy;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.chain.Chain;
import io.dxtransform.dialect.Dialect;
import io.dxtransform.dialect.SubqueryColumn;
import io.dxtransform.error.SqlState;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A relation with what the rules say of it. Immutable. */
public final class SourceTable {
  private final Relation relation;
  private final @Nullable Chain chain;
  private final @Nullable Name stricterChild;
  private final List<Field> fields;
  private final Map<String, Integer> positions = new HashMap<>();
  private final Map<Integer, BitSet> computable;
  private final Dialect dialect;
  private boolean denied;

  public SourceTable(
      Relation relation, @Nullable Chain bound, @Nullable Name stricterChild, Dialect dialect) {
    this.relation = relation;
    GeneratedColumns generated =
        bound == null || relation.generated().isEmpty()
            ? null
            : new GeneratedColumns(relation, bound, losesRows(bound));
    this.chain =
        bound == null || generated == null || generated.stale().isEmpty()
            ? bound
            : bound.withNulls(generated.stale());
    this.computable = generated == null ? Collections.emptyMap() : generated.computable();
    this.stricterChild = stricterChild;
    this.dialect = dialect;
    this.fields = new ArrayList<>(chain == null ? relation.table().fields() : chain.fields());
    for (int field : computable.keySet()) {
      if (Objects.requireNonNull(generated).mayGrow(field)) {
        fields.set(
            field, new Field(fields.get(field).name(), FieldType.text(FieldType.UNLIMITED), true));
      }
    }
    for (int i = relation.table().fields().size(); i < fields.size(); i++) {
      // An added column is named as if by ALTER TABLE, with quotes only where they are needed.
      Field added = fields.get(i);
      if (added.name().matches("\\w+")) {
        fields.set(i, new Field(dialect.fold(added.name()), added.type(), added.nullable()));
      }
    }
    for (int i = 0; i < fields.size(); i++) {
      if (chain == null || !chain.hides(i)) {
        positions.put(dialect.columnKey(fields.get(i).name()), i);
      }
    }
  }

  /**
   * A table that {@code denyByDefault} refuses. It counts as protected, for whatever may reach it.
   */
  public static SourceTable denied(Relation relation, Chain chain, Dialect dialect) {
    SourceTable table = new SourceTable(relation, chain, null, dialect);
    table.denied = true;
    return table;
  }

  /** Refuses a table that the rules do not show. */
  public void requireShown() throws SQLException {
    if (denied) {
      throw SqlState.refusal(
          "to read " + name(),
          "the rules deny by default, and no entry gives it a \"show\"",
          "List the columns that may be seen under \"show\"");
    }
  }

  public Relation relation() {
    return relation;
  }

  public Name name() {
    return relation.name();
  }

  public boolean isProtected() {
    return chain != null;
  }

  /** The chain of a protected table. */
  public Chain chain() {
    return Objects.requireNonNull(chain);
  }

  /** The fields of the transformed copy, and the hidden ones in their places. */
  public List<Field> fields() {
    return fields;
  }

  /** The positions of the fields that the transformed copy has. */
  public BitSet columns() {
    BitSet columns = new BitSet();
    positions.values().forEach(columns::set);
    return columns;
  }

  /** Those of them that {@code *} stands for. */
  public BitSet visible() {
    BitSet visible = columns();
    visible.andNot(relation.invisible());
    return visible;
  }

  /** The position of the copy's column of this name, or -1. */
  public int position(String column) {
    return positions.getOrDefault(dialect.columnKey(column), -1);
  }

  public boolean changes(int field) {
    return chain != null && chain.changes(field);
  }

  /** Whether the transformed copy can lack some of the table's rows. */
  public boolean losesRows() {
    return denied || (chain != null && losesRows(chain));
  }

  private static boolean losesRows(Chain chain) {
    return !chain.conditions().isEmpty() || chain.select(new BitSet()).losesRows();
  }

  /** Whether it has a {@code dx_where}. */
  public boolean hasCondition() {
    return chain != null && !chain.conditions().isEmpty();
  }

  /**
   * The generated fields that a query should compute from the transformed row, with the fields that
   * each reads. The chain gives NULL for them.
   */
  public Map<Integer, BitSet> computable() {
    return computable;
  }

  /** Whether the source may compute a virtual column from a raw row as we read the table. */
  public boolean readsVirtualColumns(Set<Integer> computed) {
    BitSet touched = chain == null ? new BitSet() : chain.select(columns()).inputs();
    return relation.virtual().stream()
        .anyMatch(field -> touched.get(field) || (changes(field) && !computed.contains(field)));
  }

  /** The same relation as if it had no rule. */
  public SourceTable unprotected() {
    return new SourceTable(relation, null, null, dialect);
  }

  /** Whether the source has the field, which it does unless a step adds it. */
  public boolean isStored(int field) {
    return field < relation.table().fields().size();
  }

  /** Whether the field's type in the copy is not the source's. */
  public boolean retypes(int field) {
    return !isStored(field) || !storedType(field).equals(fields.get(field).type());
  }

  /** The field's name, quoted for SQL. */
  public String quotedName(int field) {
    return dialect.quote(fields.get(field).name());
  }

  public FieldType storedType(int field) {
    return relation.table().fields().get(field).type();
  }

  /** The field as a column of a subquery. */
  public SubqueryColumn subqueryColumn(int field) {
    Map<Integer, String> collations = relation.collations();
    return new SubqueryColumn(
        fields.get(field),
        collations.getOrDefault(field, collations.get(Relation.ANY_OTHER_FIELD)));
  }

  /** Refuses to read a parent together with children whose rows its chain would not protect. */
  public void requireUniformChildren() throws SQLException {
    if (stricterChild != null) {
      throw SqlState.refusal(
          "to read " + name(),
          "its rows include some that are under a rule for " + stricterChild + " alone",
          "Move that rule to the parent, or read the child tables one by one");
    }
  }
}

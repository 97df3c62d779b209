package io.dxtransform.listing;

import io.dxtransform.catalog.Name;
import io.dxtransform.catalog.Relation;
import io.dxtransform.copy.SourceTable;
import io.dxtransform.dialect.ColumnChange;
import io.dxtransform.error.SqlState;
import io.dxtransform.lexer.Lexer;
import io.dxtransform.lexer.Token;
import io.dxtransform.lexer.Tokens;
import io.dxtransform.protection.ProtectedCatalog;
import io.dxtransform.syntax.Block;
import io.dxtransform.syntax.DottedName;
import io.dxtransform.syntax.FromItem;
import io.dxtransform.syntax.Origin;
import io.dxtransform.syntax.Origins;
import io.dxtransform.syntax.Outline;
import io.dxtransform.syntax.SelectItem;
import io.dxtransform.table.Field;
import io.dxtransform.table.FieldType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out how the columns of tables and views differ in the copy. It runs no query on them. */
final class CopyColumns {
  /** Finds the relations that views read. */
  interface Lookup {
    @Nullable SourceTable find(Name name) throws SQLException;
  }

  private final ProtectedCatalog catalog;
  private final Lookup lookup;
  private final Map<Name, SourceTable> copies = new HashMap<>();
  private int depth;

  CopyColumns(ProtectedCatalog catalog, Lookup lookup) {
    this.catalog = catalog;
    this.lookup = lookup;
  }

  /**
   * Rethrows an error of the source. Any other says that the rules do not fit a relation, which is
   * then refused when it is read, and must not keep a client from listing the others.
   */
  static void requireAboutRules(SQLException error) throws SQLException {
    String state = error.getSQLState();
    if (error.getClass() != SQLException.class
        || error.getErrorCode() != 0
        || !(SqlState.REFUSED.code().equals(state)
            || SqlState.CANNOT_CONNECT.code().equals(state))) {
      throw error;
    }
  }

  /** All columns in their order, hidden ones too; or none, if the copy lists them as they are. */
  List<ColumnChange> of(SourceTable table) throws SQLException {
    SourceTable copy = copyOf(table);
    List<Field> stored = table.relation().table().fields();
    List<ColumnChange> columns = new ArrayList<>();
    int added = 0;
    for (int i = 0; i < copy.fields().size(); i++) {
      boolean hidden = copy.isProtected() && copy.chain().hides(i);
      boolean nullable = copy.fields().get(i).nullable();
      if (i < stored.size()) {
        // A step that never gives NULL adds no constraint to the copy.
        nullable |= stored.get(i).nullable();
        columns.add(new ColumnChange(stored.get(i), copy.subqueryColumn(i), nullable, hidden, 0));
      } else if (!hidden) {
        columns.add(new ColumnChange(null, copy.subqueryColumn(i), nullable, false, ++added));
      }
    }
    return columns.stream().anyMatch(ColumnChange::differs) ? columns : Collections.emptyList();
  }

  /** A table as it is, and a view with the types that its transformed tables give it. */
  private SourceTable copyOf(SourceTable table) throws SQLException {
    if (table.relation().nature() != Relation.Nature.VIEW
        || catalog.allows(table.name())
        || depth > Tokens.DEEPEST) {
      return table;
    }
    // A view that leads back to itself finds this entry.
    SourceTable known = copies.putIfAbsent(table.name(), table);
    if (known != null) {
      return known;
    }
    depth++;
    try {
      List<Field> fields = expandedFields(table);
      if (!fields.equals(table.relation().table().fields())) {
        copies.put(table.name(), catalog.withFields(table, fields));
      }
    } catch (SQLException e) {
      requireAboutRules(e);
    } finally {
      depth--;
    }
    return Objects.requireNonNull(copies.get(table.name()));
  }

  private List<Field> expandedFields(SourceTable view) throws SQLException {
    Tokens query = new Tokens(Lexer.read(view.relation().detail(), catalog.dialect()));
    Outline outline = Outline.of(query, catalog.dialect());
    Map<FromItem, List<ColumnChange>> changes = new HashMap<>();
    for (FromItem item : outline.items()) {
      DottedName name = item.name();
      if (name != null && item.cte() == null) {
        Token schema = name.qualifier();
        SourceTable read =
            lookup.find(
                new Name(
                    schema == null ? view.name().schema() : schema.value(), name.last().value()));
        if (read != null) {
          item.resolveTo(copyOf(read));
          changes.put(item, of(read));
        }
      }
    }
    List<Field> fields = new ArrayList<>(view.relation().table().fields());
    Origins origins = new Origins(catalog.dialect());
    for (int i = 0; i < fields.size(); i++) {
      Field declared = fields.get(i);
      // Each branch of a UNION has a say.
      Set<FieldType> types = new HashSet<>();
      boolean nullable = declared.nullable();
      for (Block block : outline.blocks()) {
        if (block.role() == Block.Role.TOP) {
          Origin origin =
              block.outputs().size() == fields.size() ? origin(origins, block, i) : null;
          ColumnChange read = origin == null ? null : changeOf(origin, changes);
          types.add(read != null && read.isRetyped() ? read.copy().type() : declared.type());
          nullable |= read != null && read.isNullable();
        }
      }
      FieldType type = types.size() == 1 ? types.iterator().next() : declared.type();
      fields.set(i, new Field(declared.name(), type, nullable));
    }
    return fields;
  }

  private static @Nullable ColumnChange changeOf(
      Origin origin, Map<FromItem, List<ColumnChange>> changes) {
    return changes.getOrDefault(origin.item(), Collections.emptyList()).stream()
        .filter(column -> column.differs() && column.copy().name().equals(origin.fieldName()))
        .findFirst()
        .orElse(null);
  }

  private static @Nullable Origin origin(Origins origins, Block block, int index) {
    SelectItem output = block.outputs().get(index);
    return output.isColumn() ? origins.in(block, Objects.requireNonNull(output.name())) : null;
  }
}

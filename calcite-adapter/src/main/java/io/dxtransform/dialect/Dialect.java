package io.dxtransform.dialect;

import io.dxtransform.table.FieldType;
import java.sql.Array;
import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** One database's ways, as seen through one connection. */
public abstract class Dialect {
  /** Rows in one round trip, where the client does not say. */
  public static final int FETCH_SIZE = 1000;

  protected final Connection connection;
  protected final Queries queries;
  private final Set<Trait> traits;

  protected Dialect(Connection connection, Set<Trait> traits) {
    this.connection = connection;
    this.queries = new Queries(connection);
    this.traits = traits;
  }

  public final boolean has(Trait trait) {
    return traits.contains(trait);
  }

  public abstract Catalog catalog();

  public abstract Settings settings();

  public abstract SessionCommands sessionCommands();

  public abstract ValueCodec values();

  /** Null where no second query can travel with a statement. */
  public @Nullable CommitProbe commitProbe() {
    return null;
  }

  /** Why a name with letters beyond ASCII might mean another to the source, or null. */
  public @Nullable String misreads(String name, boolean quoted) {
    return null;
  }

  /** The same error, with its position in the statement, if it has one, moved. 0 removes it. */
  public SQLException relocate(SQLException error, IntUnaryOperator position) {
    return error;
  }

  /** Null for a source whose SQL we do not know well enough to rewrite. */
  public abstract @Nullable Rewriting rewriting();

  /** The name that an unquoted word stands for. */
  public abstract String fold(String word);

  /** Equal for two names exactly if they mean the same column. */
  public String columnKey(String name) {
    return name;
  }

  /** Whether a name is one of the columns that tables have without declaring them. */
  public abstract boolean isSystemColumn(String name);

  public String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  public final String quote(Name name) {
    return (name.schema().isEmpty() ? "" : quote(name.schema()) + ".") + quote(name.name());
  }

  /** What metadata calls a type that a step gave. */
  public String typeName(FieldType type) {
    return JDBCType.valueOf(type.jdbcType()).getName();
  }

  /** The JDBC type that the real driver would report for a column of a type that a step gave. */
  public int jdbcType(FieldType type) {
    return type.jdbcType();
  }

  /** Whether text can hold the character U+0000. */
  public boolean textHoldsNul() {
    return true;
  }

  /** An array of the real driver's. The elements may be nested Object arrays. */
  public final Array array(String elementType, @Nullable Object[] elements) throws SQLException {
    return connection.createArrayOf(elementType, elements);
  }

  /** The fetch size at which the real driver holds only a few rows in memory. */
  public int streamingFetchSize() {
    return FETCH_SIZE;
  }

  /** Whether the real driver streams only inside a transaction. */
  public boolean streamsOnlyInTransaction() {
    return false;
  }

  /** Whether closing a result early spares the source and the network the rest of its rows. */
  public boolean stopsEarly() throws SQLException {
    return true;
  }
}

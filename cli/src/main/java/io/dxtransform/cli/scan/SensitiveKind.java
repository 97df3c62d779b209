package io.dxtransform.cli.scan;

import static io.dxtransform.cli.scan.ValueType.BYTES;
import static io.dxtransform.cli.scan.ValueType.DATE;
import static io.dxtransform.cli.scan.ValueType.DECIMAL;
import static io.dxtransform.cli.scan.ValueType.INTEGER;
import static io.dxtransform.cli.scan.ValueType.NETWORK;
import static io.dxtransform.cli.scan.ValueType.POINT;
import static io.dxtransform.cli.scan.ValueType.SMALL_INTEGER;
import static io.dxtransform.cli.scan.ValueType.UUID;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** The kinds of data that a scan looks for. Where two fit a column equally, the first wins. */
public enum SensitiveKind {
  EMAIL("e-mail", BYTES),
  IP_ADDRESS("IP address", NETWORK, INTEGER, BYTES),
  ID_NUMBER("ID number", INTEGER, BYTES),
  CARD_NUMBER("card number", INTEGER, BYTES),
  PHONE("phone", INTEGER, DECIMAL, BYTES),
  POSTCODE("postal code", INTEGER),
  ADDRESS("address", BYTES),
  USER_NAME("user name", BYTES),
  NAME("name", BYTES),
  SECRET("secret", BYTES, UUID),
  PIN("secret", INTEGER, SMALL_INTEGER),
  BIRTH_DATE("birth date", DATE, INTEGER, SMALL_INTEGER),
  COORDINATES("coordinates", DECIMAL, POINT),
  PAY("pay", INTEGER, DECIMAL),
  PHOTO("photo", BYTES),
  /** JSON, XML or other pairs of keys and values, of which some are of the kinds above. */
  DOCUMENT("personal data in a document"),
  /** Text or a search vector that repeats a sensitive column of its row. */
  COPY("copy of personal data"),
  FREE_TEXT("personal data in text");

  public final String label;

  private final Set<ValueType> types =
      EnumSet.of(ValueType.TEXT, ValueType.JSON, ValueType.XML, ValueType.OTHER);

  SensitiveKind(String label, ValueType... besideText) {
    this.label = label;
    Collections.addAll(types, besideText);
  }

  boolean fits(ValueType type) {
    return types.contains(type);
  }

  /** Whether only parts of some values are sensitive, so that a step may leave the others. */
  public boolean isPartial() {
    return this == DOCUMENT || this == FREE_TEXT;
  }
}

package io.dxtransform.cli.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ColumnSampleTest {
  private static final String CARD = "4111111111111111";
  private static final String RESIDENT_ID = "11010519491231002X";

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          t,         email_address,  EMAIL
          t,         BillingAddress, ADDRESS
          t,         address_line_2, ADDRESS
          t,         FIRSTNAME,      NAME
          t,         contact_tel,    PHONE
          t,         phone_number,   PHONE
          t,         联系人手机号码, PHONE
          t,         id_card_no,     ID_NUMBER
          t,         bankCardNo,     CARD_NUMBER
          t,         password_hash,  SECRET
          customers, name,           NAME
          products,  name,
          t,         file_name,
          t,         hotel,
          t,         phone_type,
          t,         address_id,
          t,         ip_address,     IP_ADDRESS
          t,         lastLoginIP,    IP_ADDRESS
          t,         ship_address,   ADDRESS
          t,         shipaddr2,      ADDRESS
          t,         mac_address,
          t,         date_of_birth,  BIRTH_DATE
          t,         country_of_birth,
          t,         postal_code,    POSTCODE
          t,         latitude,       COORDINATES
          t,         login,          USER_NAME
          t,         created_by,     USER_NAME
          t,         base_salary,    PAY
          jobs,      min_salary,
          t,         vat_number,     ID_NUMBER
          staff,     picture,        PHOTO
          products,  picture,
          t,         password_digest, SECRET
          t,         pass_salt,      SECRET
          t,         hmac_key,       SECRET
          t,         token,          SECRET
          t,         token_type,
          api_keys,  value,          SECRET
          prices,    value,
          t,         phone_daytime,  PHONE
          t,         email_subject,
          t,         send_email,
          t,         emergency1Name, NAME
          """)
  void aNameAloneMarksAColumn(String table, String column, SensitiveKind expected) {
    assertThat(classify(table, column)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ann@example.com              | EMAIL
          13812345678                  | PHONE
          +55 (12) 3923-5555           | PHONE
          (415) 555-0100               | PHONE
          11010519491231002X           | ID_NUMBER
          110105194912310021           |
          4111 1111 1111 1111          | CARD_NUMBER
          4111111111111112             |
          张伟                         | NAME
          Mary O'Neil                  | NAME
          10 Downing Street            | ADDRESS
          北京市朝阳区建国路88号       | ADDRESS
          call 13812345678 after lunch | FREE_TEXT
          2024-01-15                   |
          1700000000000                |
          192.168.100.200              | IP_ADDRESS
          pay 4111 1111 1111 1111 now  | FREE_TEXT
          rang (415) 555-0100 twice    | FREE_TEXT
          ID 11010519491231002X seen   | FREE_TEXT
          img/4111111111111111.png     |
          Chrome/120.0.0.0 Safari      |
          $2a$10$abcdefghijklmnopqrstu | SECRET
          {"kid": {"dob": "2020-1-1"}} | DOCUMENT
          {"name": {"first": "Zoe"}}   | DOCUMENT
          {"a": "x\\u0040y.org"}      | FREE_TEXT
          {"name": "Lamp", "n": 3}     |
          <p><Surname>Ng</Surname></p> | DOCUMENT
          "zip"=>"02134", "n"=>"1"     | DOCUMENT
          """)
  void contentAloneMarksAColumn(String value, SensitiveKind expected) {
    assertThat(classify("t", "c", value, null, "")).isEqualTo(expected);
  }

  @Test
  void contentOutranksTheName() {
    assertThat(classify("t", "address", "ann@example.com")).isEqualTo(SensitiveKind.EMAIL);
  }

  @Test
  void aCheckDigitThatFitsByChanceMarksNothing() {
    assertThat(classify("t", "order_no", CARD, "4111111111111112", "4111111111111113")).isNull();
  }

  @Test
  void aColumnOfSwitchesHoldsNoAddress() {
    assertThat(classify("t", "email", "Y", "N")).isNull();
  }

  @Property(seed = "1", tries = 200)
  void oneWrongDigitFailsTheCheck(
      @ForAll @IntRange(max = 15) int place, @ForAll @IntRange(min = 1, max = 9) int error) {
    assertThat(classify("t", "c", mistype(CARD, place, error))).isNull();
    assertThat(classify("t", "c", mistype(RESIDENT_ID, place, error)))
        .isNotEqualTo(SensitiveKind.ID_NUMBER);
  }

  private static String mistype(String number, int place, int error) {
    char[] digits = number.toCharArray();
    digits[place] = (char) ('0' + (digits[place] - '0' + error) % 10);
    return new String(digits);
  }

  private static SensitiveKind classify(String table, String name, String... values) {
    ColumnSample column = new ColumnSample(name, ValueType.TEXT);
    for (String value : values) {
      column.add(value);
    }
    Guess finding = column.classify(new NameHints(table, List.of(name)));
    return finding == null ? null : finding.kind;
  }
}

package example;

import com.alibaba.datax.common.element.Record;
import com.alibaba.datax.common.element.StringColumn;
import io.dxtransform.plugin.RecordTransformer;
import java.util.Map;

/** Covers every digit of a phone number but the last few, and keeps its punctuation. */
public final class PhoneMask implements RecordTransformer {
  private String column;
  private int keep;

  @Override
  public void init(Map<String, Object> configuration) {
    column = (String) configuration.get("column");
    if (column == null) {
      throw new IllegalArgumentException("PhoneMask needs a \"column\"");
    }
    keep = Integer.parseInt(configuration.getOrDefault("keep", 4).toString());
  }

  @Override
  public Record transform(Record record) {
    String phone = record.getColumn(column).asString();
    if (phone != null) {
      record.setColumn(column, new StringColumn(mask(phone)));
    }
    return record;
  }

  private String mask(String phone) {
    long digits = phone.chars().filter(Character::isDigit).count();
    // A number so short that all of it would be kept is covered whole.
    long toCover = digits > keep ? digits - keep : digits;
    char[] masked = phone.toCharArray();
    for (int i = 0; toCover > 0; i++) {
      if (Character.isDigit(masked[i])) {
        masked[i] = '*';
        toCover--;
      }
    }
    return new String(masked);
  }
}

package io.dxtransform.itests.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.dxtransform.itests.fixture.Engine;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.sf.jasperreports.engine.JRException;
import net.sf.jasperreports.engine.JRPrintText;
import net.sf.jasperreports.engine.JasperCompileManager;
import net.sf.jasperreports.engine.JasperFillManager;
import net.sf.jasperreports.engine.JasperReport;
import net.sf.jasperreports.engine.design.JRDesignBand;
import net.sf.jasperreports.engine.design.JRDesignExpression;
import net.sf.jasperreports.engine.design.JRDesignField;
import net.sf.jasperreports.engine.design.JRDesignParameter;
import net.sf.jasperreports.engine.design.JRDesignQuery;
import net.sf.jasperreports.engine.design.JRDesignSection;
import net.sf.jasperreports.engine.design.JRDesignTextField;
import net.sf.jasperreports.engine.design.JasperDesign;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@ExtendWith(Crm.Dropped.class)
class JasperReportsTest {
  // JasperReports picks each getter by the field's class.
  private static final Map<String, Class<?>> FIELDS =
      Map.of(
          "id", Long.class,
          "phone", String.class,
          "pin", Object.class,
          "balance", BigDecimal.class,
          "born", Date.class,
          "seen", Timestamp.class);

  @ParameterizedTest
  @MethodSource(Crm.SERVERS_AND_MASKINGS)
  void aFillPrintsWhatItPrintsOnTheCopy(Engine engine, Masking masking)
      throws JRException, SQLException {
    Crm crm = Crm.on(engine);
    try (Connection masked = crm.masked(masking);
        Connection copy = crm.copy().connect()) {
      for (String order : List.of("id", "phone desc, id")) {
        JasperReport report =
            report("select * from customers where city = $P{city} order by " + order);
        assertThat(fill(report, masked))
            .hasSize(40 * FIELDS.size())
            .anyMatch(text -> text.contains("****"))
            .isEqualTo(fill(report, copy));
      }
    }
  }

  private static List<String> fill(JasperReport report, Connection connection) throws JRException {
    Map<String, Object> parameters = new HashMap<>(Map.of("city", "Lyon", "REPORT_MAX_COUNT", 40));
    return JasperFillManager.fillReport(report, parameters, connection).getPages().stream()
        .flatMap(page -> page.getElements().stream())
        .map(element -> String.valueOf(((JRPrintText) element).getFullText()))
        .toList();
  }

  private static JasperReport report(String sql) throws JRException {
    JasperDesign design = new JasperDesign();
    design.setName("customers");
    design.setProperty("net.sf.jasperreports.jdbc.max.field.size", "100");
    design.setProperty("net.sf.jasperreports.jdbc.time.zone", "Asia/Shanghai");
    JRDesignParameter city = new JRDesignParameter();
    city.setName("city");
    design.addParameter(city);
    JRDesignQuery query = new JRDesignQuery();
    query.setText(sql);
    design.setQuery(query);
    JRDesignBand band = new JRDesignBand();
    band.setHeight(20 * FIELDS.size());
    for (Map.Entry<String, Class<?>> column : FIELDS.entrySet()) {
      JRDesignField field = new JRDesignField();
      field.setName(column.getKey());
      field.setValueClass(column.getValue());
      design.addField(field);
      JRDesignTextField text = new JRDesignTextField();
      text.setY(20 * band.getElements().length);
      text.setWidth(500);
      text.setHeight(20);
      text.setExpression(new JRDesignExpression("$F{" + column.getKey() + "}"));
      band.addElement(text);
    }
    ((JRDesignSection) design.getDetailSection()).addBand(band);
    return JasperCompileManager.compileReport(design);
  }
}

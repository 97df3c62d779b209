package io.dxtransform.itests.jar;

import io.dxtransform.itests.fixture.PrintRows;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;

/** Runs {@link PrintRows}, then prints every registered driver, visible to the host or not. */
public final class ListDrivers {
  private ListDrivers() {}

  public static void main(String[] args) throws SQLException {
    PrintRows.main(args);
    // DriverManager tells of a driver that the caller may not see only in its log.
    StringWriter log = new StringWriter();
    DriverManager.setLogWriter(new PrintWriter(log));
    for (Driver driver : Collections.list(DriverManager.getDrivers())) {
      System.out.println(driver.getClass().getName());
    }
    try {
      DriverManager.getDriver("jdbc:none:");
    } catch (SQLException expected) {
      System.out.println(log.toString().contains("skipping") ? "hidden drivers" : "none hidden");
    }
  }
}
